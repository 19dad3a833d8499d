// Where each line of a file starts, in about 2.8 bytes a line. It is a part of line_table.hpp.
//
//   line      | the low 16 bits of its start |
//   32 lines  | the start of the first 32    |
//   bucket    | the line at its first byte 32 |    2^n bytes, 5 to 10 lines on average
//
// An offset's line is its bucket's, plus one vector comparison of the next 16 starts. A line's
// start is its group's, plus a 16-bit difference. Both need any group to be shorter than 32 KiB. A
// file that has a longer one keeps 32-bit starts instead, and searches them within the bucket.
//
// Copyright (c) 2026 The locbench authors. SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string_view>
#include <tuple>
#include <vector>

#include "vector.hpp"

namespace locbench::standalone {
inline namespace LOCBENCH_TARGET {

/// Marks the last byte of each line end in the 64 bytes at `base`.
inline uint64_t line_ends_at(std::string_view text, size_t base, const ByteMasks& masks) {
  if (!masks.unusual) return masks.lf;
  const bool lf_is_next = base + 64 < text.size() && text[base + 64] == '\n';
  return masks.lf | (masks.cr & ~(masks.lf >> 1 | uint64_t{lf_is_next} << 63));
}

class LineStarts {
 public:
  /// Of no text, or of one that was moved from.
  bool is_empty() const { return !numbers_; }
  /// Whether it has the 16-bit form.
  bool is_compact() const { return lows_ != nullptr; }
  uint32_t lines() const { return lines_; }
  uint32_t size() const { return size_; }

  /// The line after the last starts one past the file's end.
  uint32_t start(uint32_t line) const {
    return is_compact() ? compact_start(line) : starts()[line];
  }

  /// `offset` is at most the size.
  uint32_t line_of(uint32_t offset) const {
    if (is_compact()) return static_cast<uint32_t>(compact_line_of(offset));
    const uint32_t* bucket = &numbers_[offset >> shift_];
    uint32_t line = bucket[0];
    for (uint32_t left = bucket[1] - line + 1; left > 1; left -= left / 2) {
      line = starts()[line + left / 2] > offset ? line : line + left / 2;
    }
    return line;
  }

  auto owned() const { return std::tie(numbers_, lows_); }

  // These three need the 16-bit form.

  uint32_t compact_start(uint32_t line) const {
    const uint32_t first = starts()[line / group_lines];
    return first + static_cast<uint16_t>(lows_[line] - first);
  }

  size_t compact_line_of(uint32_t offset) const {
    for (size_t line = numbers_[offset >> shift_];; line += lanes) {
      const size_t passed =
          fastest::count_not_after(&lows_[line + 1], static_cast<uint16_t>(offset));
      if (LOCBENCH_EXPECT(passed < lanes, 1)) return line + passed;
    }
  }

  /// From the start of `line`, which is at most 65,535 bytes before.
  uint32_t compact_distance(size_t line, uint32_t offset) const {
    return static_cast<uint16_t>(offset - lows_[line]);
  }

  /// Calls `on_unusual(base, masks)` for at least each 64 bytes that have a CR or are not ASCII.
  template <class Visit>
  LOCBENCH_ATTRIBUTE(flatten) void scan(std::string_view text, const Visit& on_unusual) {
    size_ = static_cast<uint32_t>(text.size());
    lines_ = 1;
    bool plain = true;
    // If each whole window has more line ends than a group, no group reaches across two windows.
    constexpr size_t window = longest_group / 2;
    bool dense = true;
    for (size_t first = 0; first < text.size(); first += window) {
      uint32_t ends = 0;
      const size_t end = std::min(first + window, text.size());
      uint32_t lfs = 0;
      bool unusual = false;
      for_each_block(text, first, end, [&](size_t /*base*/, const ByteMasks& masks) {
        lfs += masks.lf_count;
        unusual |= masks.unusual;
      });
      if (unusual) {
        plain = false;
        for_each_block(text, first, end, [&](size_t base, const ByteMasks& masks) {
          ends += count_ones(line_ends_at(text, base, masks));
          on_unusual(static_cast<uint32_t>(base), masks);
        });
      } else {
        ends = lfs;
      }
      lines_ += ends;
      dense &= ends > group_lines || first + window > text.size();
    }
    if (!dense) return scan_sparse(text);
    allocate(true);
    plain ? fill<true>(text) : fill<false>(text);
  }

  /// Lines from `first` up to but not including `end` give way to lines that start at `added`, and
  /// the file's size becomes `size`. The bytes before `from` stay, and those from `to` on move.
  void replace(uint32_t first, uint32_t end, const std::vector<uint32_t>& added, uint32_t from,
               uint32_t to, uint32_t size) {
    const auto count = static_cast<uint32_t>(added.size());
    // Both wrap around when the file shrinks.
    const uint32_t growth = size - size_;
    const uint32_t more_lines = count - (end - first);
    const auto new_start = [&](uint32_t line) {
      if (line < first) return start(line);
      return line - first < count ? added[line - first] : start(line - more_lines) + growth;
    };
    LineStarts next;
    next.size_ = size;
    next.lines_ = lines_ + more_lines;
    next.shift_ = bucket_shift(size, next.lines_);
    if (!is_compact() || !next.has_short_groups(new_start)) {
      next.assign(new_start);
      *this = std::move(next);
      return;
    }
    next.allocate_numbers(true);
    for (uint32_t line = 0; line <= next.lines_; line += group_lines) {
      next.starts()[line / group_lines] = new_start(line);
    }
    // The lines that begin at `from` and at `to` are among those replaced.
    uint32_t bucket = 0;
    if (next.shift_ == shift_) {
      bucket = from >> shift_;
      std::copy_n(numbers_.get(), bucket, next.numbers_.get());
    }
    for (uint32_t line = bucket > 0 ? numbers_[bucket - 1] : 0; bucket <= size >> next.shift_;
         ++bucket) {
      const uint32_t offset = bucket << next.shift_;
      if (offset > to + growth) {
        next.numbers_[bucket] = line_of(offset - growth) + more_lines;
        continue;
      }
      while (new_start(line + 1) <= offset) ++line;
      next.numbers_[bucket] = line;
    }
    next.take_lows(*this, first, end, added);
    *this = std::move(next);
  }

 private:
  static constexpr uint32_t group_lines = 32;
  static constexpr uint32_t longest_group = 32768;
  static constexpr uint32_t lanes = 16;

  static uint8_t bucket_shift(uint32_t size, uint32_t lines) {
    uint8_t shift = 6;
    while (shift < 14 && (uint64_t{lines} << shift) < uint64_t{size} * 5) ++shift;
    return shift;
  }

  /// The buckets and one more, and then the starts of the groups, or of all lines.
  uint32_t* starts() const { return &numbers_[first_start_]; }

  void allocate_numbers(bool compact) {
    shift_ = bucket_shift(size_, lines_);
    first_start_ = (size_ >> shift_) + 2;
    numbers_.reset(new uint32_t[first_start_ + (compact ? lines_ / group_lines : lines_) + 1]);
    numbers_[first_start_ - 1] = lines_ - 1;
  }

  /// A comparison reads up to 16 entries from that of the line after the last.
  void allocate(bool compact) {
    allocate_numbers(compact);
    lows_.reset(compact ? new uint16_t[size_t{lines_} + lanes] : nullptr);
  }

  void end_lows() { std::fill_n(&lows_[lines_], lanes, static_cast<uint16_t>(size_ + 1)); }

  template <bool Plain>
  void fill(std::string_view text) {
    uint16_t* const lows = lows_.get();
    uint32_t* const buckets = numbers_.get();
    const uint32_t shift = shift_;
    uint32_t line = 0;
    buckets[0] = lows[0] = 0;
    for_each_block(text, 0, text.size(), [&](size_t base, const ByteMasks& masks) {
      uint64_t ends = Plain ? masks.lf : line_ends_at(text, base, masks);
      uint16_t* next = lows + line + 1;
      line += Plain ? masks.lf_count : count_ones(ends);
      // Four at a time, needed or not: a loop over the bits would be mispredicted in most blocks.
      do {
        LOCBENCH_UNROLL_4
        for (int i = 0; i < 4; ++i, ends &= ends - 1) {
          *next++ = static_cast<uint16_t>(base + 1 + lowest_one_if_any(ends));
        }
      } while (ends != 0);
      buckets[(base >> shift) + 1] = line;
    });
    end_lows();
    uint32_t first = 0;
    for (uint32_t group = 0; group <= lines_ / group_lines; ++group) {
      starts()[group] = first += static_cast<uint16_t>(lows[group * group_lines] - first);
    }
  }

  void scan_sparse(std::string_view text) {
    std::vector<uint32_t> all{0};
    all.reserve(size_t{lines_} + 1);
    for_each_block(text, 0, text.size(), [&](size_t base, const ByteMasks& masks) {
      for (uint64_t ends = line_ends_at(text, base, masks); ends != 0; ends &= ends - 1) {
        all.push_back(static_cast<uint32_t>(base) + lowest_one(ends) + 1);
      }
    });
    all.push_back(size_ + 1);
    assign([&](uint32_t line) { return all[line]; });
  }

  template <class Start>
  bool has_short_groups(const Start& start_of) const {
    for (uint32_t line = 0, first = 0; line < lines_;) {
      line = std::min(line + group_lines, lines_);
      const uint32_t end = start_of(line);
      if (end - first > longest_group) return false;
      first = end;
    }
    return true;
  }

  template <class Start>
  void assign(const Start& start_of) {
    const bool compact = has_short_groups(start_of);
    allocate(compact);
    for (uint32_t line = 0, bucket = 0; line <= lines_; ++line) {
      const uint32_t first = start_of(line);
      for (; (uint64_t{bucket} << shift_) < first; ++bucket) numbers_[bucket] = line - 1;
      if (compact) lows_[line] = static_cast<uint16_t>(first);
      if (!compact || line % group_lines == 0)
        starts()[compact ? line / group_lines : line] = first;
    }
    if (compact) end_lows();
  }

  /// It reuses the old array if the number of lines is the same.
  void take_lows(LineStarts& old, uint32_t first, uint32_t end,
                 const std::vector<uint32_t>& added) {
    const auto count = static_cast<uint32_t>(added.size());
    if (lines_ == old.lines_) {
      lows_ = std::move(old.lows_);
    } else {
      lows_.reset(new uint16_t[size_t{lines_} + lanes]);
      std::copy_n(old.lows_.get(), first, lows_.get());
      std::copy(&old.lows_[end], &old.lows_[old.lines_], &lows_[first + count]);
    }
    end_lows();
    for (uint32_t i = 0; i < count; ++i) lows_[first + i] = static_cast<uint16_t>(added[i]);
    const auto growth = static_cast<uint16_t>(size_ - old.size_);
    // In whole vectors, which compilers need at -O2. The last may reach into the padding.
    for (uint16_t *part = &lows_[first + count], *last = &lows_[lines_]; part < last;
         part += lanes) {
      for (uint32_t i = 0; i < lanes; ++i) part[i] = static_cast<uint16_t>(part[i] + growth);
    }
    end_lows();
  }

  std::unique_ptr<uint32_t[]> numbers_;
  std::unique_ptr<uint16_t[]> lows_;
  uint32_t first_start_ = 0;
  uint32_t lines_ = 1;
  uint32_t size_ = 0;
  uint8_t shift_ = 0;
};

}  // namespace LOCBENCH_TARGET
}  // namespace locbench::standalone
