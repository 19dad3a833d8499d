// Where each line of a file starts, in about 2.8 bytes a line. It is a part of line_table.hpp.
//
//   line      | the low 16 bits of its start |     a marked line has the highest flipped
//   32 lines  | the start of the first 32    |
//   bucket    | the line at its first byte 32 |    2^n bytes, 5 to 10 lines on average
//
// An offset's line is its bucket's, plus one vector comparison of the low 15 bits of the next 16
// starts. Its column is a 16-bit difference, which a mark makes too large to be one. A line is
// marked if its columns are not simply its bytes. A line's start is its group's plus a 15-bit
// difference. A group of 16 KiB or more has 32-bit starts as well. A long line, of 16 KiB or more,
// is found in a table that has an entry for each 16 KiB of the file.
//
// Copyright (c) 2026 The locbench authors. SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string_view>
#include <tuple>

#include "text_survey.hpp"

namespace locbench::standalone {
inline namespace LOCBENCH_TARGET {

class LineStarts {
 public:
  /// Of two offsets that are closer than this, the low 15 bits tell the order.
  static constexpr uint32_t long_line = 16384;

  struct LongLine {
    uint32_t start;
    /// Where the next line starts.
    uint32_t end;
    uint32_t line;
  };

  /// Of no text. It has no line to ask about.
  LineStarts() = default;

  /// It marks the lines that have multibyte characters.
  LineStarts(std::string_view text, const TextSurvey& survey)
      : LineStarts(static_cast<uint32_t>(text.size()), survey.line_ends) {
    lows_.reset(new uint16_t[size_t{last_line_} + 1 + lanes]);
    survey.has_mixed_ends() ? fill<true>(text) : fill<false>(text);
    for (size_t word = 0; word < survey.wide_lines.size(); ++word) {
      for (uint64_t left = survey.wide_lines[word]; left != 0; left &= left - 1) {
        lows_[word * 64 + lowest_one(left)] ^= marked;
      }
    }
    find_groups();
  }

  bool is_empty() const { return !numbers_; }
  uint32_t last_line() const { return last_line_; }
  uint32_t size() const { return size_; }

  /// The line after the last starts one past the file's end.
  uint32_t start(uint32_t line) const {
    const uint32_t group = groups_[line / group_lines];
    return group % 2 == 0 ? near_start(group, line) : far_->starts[group / 2 + line % group_lines];
  }

  bool is_marked(size_t line, uint32_t start) const {
    return lows_[line] != static_cast<uint16_t>(start);
  }

  /// The line of `offset`, which is at most the size.
  uint32_t line_of(uint32_t offset) const {
    const uint32_t* const bucket = &numbers_[offset >> shift_];
    // A start that is far ahead may seem to be behind, but then it is past the bucket.
    for (uint32_t line = bucket[0]; line < bucket[1];) {
      const uint32_t passed = count_starts(line, offset);
      line += passed;
      if (passed < lanes) return std::min(line, bucket[1]);
    }
    return bucket[1];
  }

  /// The bytes before the first long line, and before the LF in front of it.
  uint32_t near_size() const { return near_size_; }

  /// The long line that `offset` is on, or null. The file has a long line.
  const LongLine* long_line_at(uint32_t offset) const {
    const LongLine* found = &far_->long_lines[offset / long_line];
    found += offset >= found->end;
    return offset - found->start < found->end - found->start ? found : nullptr;
  }

  /// The line of the byte `ahead` of `offset`, where that is 0 or 1. It needs no bound, because
  /// that byte is on no long line.
  uint32_t near_line_of(uint32_t offset, uint32_t ahead) const {
    for (size_t line = numbers_[offset >> shift_];; line += lanes) {
      const uint32_t passed = count_starts(line, offset + ahead);
      if (LOCBENCH_EXPECT(passed < lanes, 1)) return static_cast<uint32_t>(line) + passed;
    }
  }

  /// The bytes from the line's start to `offset`, for a line that is not long. It is `long_line` or
  /// more if the line is marked, or starts just after `offset`.
  uint32_t column(size_t line, uint32_t offset) const {
    return static_cast<uint16_t>(offset - lows_[line]);
  }

  /// Whether a line has no mark, and is in a short group. The next two need that.
  bool is_plain(size_t line) const {
    const uint32_t group = groups_[line / group_lines];
    return group % 2 == 0 && static_cast<uint16_t>(lows_[line] - group) < long_line;
  }
  uint32_t plain_start(size_t line) const {
    const uint32_t group = groups_[line / group_lines];
    return group + static_cast<uint16_t>(lows_[line] - group);
  }
  /// With its line end.
  uint32_t plain_length(size_t line) const {
    return (uint32_t{lows_[line + 1]} - lows_[line]) % marked;
  }

  void set_mark(uint32_t line, bool is_marked) {
    lows_[line] = static_cast<uint16_t>(start(line) + (is_marked ? marked : 0));
  }

  /// Lines from `first` up to but not including `end` give way to lines that start at `added`, and
  /// the file's size becomes `size`. The bytes before `from` stay, and those from `to` on move. The
  /// caller sets the marks of the new lines, and of the one before them.
  void replace(uint32_t first, uint32_t end, const List<uint32_t>& added, uint32_t from,
               uint32_t to, uint32_t size) {
    // Both wrap around when the file shrinks.
    const uint32_t growth = size - size_;
    const uint32_t more_lines = static_cast<uint32_t>(added.size()) - (end - first);
    LineStarts next(size, last_line_ + more_lines);
    uint32_t bucket = next.shift_ == shift_ ? from >> shift_ : 0;
    std::copy_n(numbers_.get(), bucket, next.numbers_.get());
    const auto new_line_of = [&](uint32_t offset) {
      if (offset > to + growth) return line_of(offset - growth) + more_lines;
      if (offset < from) return line_of(offset);
      const auto after = std::upper_bound(added.begin(), added.end(), offset);
      return first - 1 + static_cast<uint32_t>(after - added.begin());
    };
    for (; bucket <= size >> next.shift_; ++bucket) {
      next.numbers_[bucket] = new_line_of(bucket << next.shift_);
    }
    next.take_lows(*this, first, end, added);
    next.find_groups();
    *this = std::move(next);
  }

  auto owned() const { return std::tie(numbers_, lows_, far_); }

 private:
  static constexpr uint32_t group_lines = 32;
  static constexpr uint32_t lanes = 16;
  static constexpr uint32_t marked = 2 * long_line;

  /// What only a file with a group of 16 KiB or more has.
  struct Far {
    List<uint32_t> starts;
    /// For each 16 KiB and one more, the long line that has its first byte, or else zeros.
    List<LongLine> long_lines;

    auto owned() const { return std::tie(starts, long_lines); }
  };

  /// How many of the 16 lines after `line` start by `offset`.
  uint32_t count_starts(size_t line, uint32_t offset) const {
    return fastest::count_not_after(&lows_[line + 1], static_cast<uint16_t>(offset));
  }

  /// The start of a line that starts less than 32 KiB after `offset`.
  uint32_t near_start(uint32_t offset, size_t line) const {
    return offset + (lows_[line] - offset) % marked;
  }

  /// It leaves the buckets and the groups to be filled, and has no lines.
  LineStarts(uint32_t size, uint32_t last_line)
      : last_line_(last_line), size_(size), near_size_(size), shift_(6) {
    while (2U << shift_ < long_line && uint64_t{last_line + 1} << shift_ < uint64_t{size} * 5)
      ++shift_;
    const uint32_t buckets = (size >> shift_) + 2;
    numbers_.reset(new uint32_t[buckets + (last_line + 1) / group_lines + 1]);
    numbers_[buckets - 1] = last_line;
    groups_ = &numbers_[buckets];
  }

  template <bool AnyCr>
  LOCBENCH_ATTRIBUTE(flatten) void fill(std::string_view text) {
    uint16_t* const lows = lows_.get();
    uint32_t* const buckets = numbers_.get();
    const uint32_t shift = shift_;
    size_t line = 0;
    buckets[0] = lows[0] = 0;
    for_each_block(text, 0, text.size(), [&](size_t base, const ByteMasks& masks) {
      const BlockEnds block = ends_at<AnyCr>(text, base, masks);
      uint64_t ends = block.last_bytes;
      // Or GCC packs the four numbers into a vector, which takes twice as long as storing each.
      volatile uint16_t* next = lows + line + 1;
      line += block.count;
      // Four at a time, needed or not: a loop over the bits would be mispredicted in most blocks.
      do {
        LOCBENCH_UNROLL_4
        for (int i = 0; i < 4; ++i, ends &= ends - 1) {
          *next++ = static_cast<uint16_t>(base + 1 + lowest_one_if_any(ends));
        }
      } while (ends != 0);
      buckets[(base >> shift) + 1] = static_cast<uint32_t>(line);
    });
  }

  /// The start of a line that starts at `offset` or later. The buckets tell its high bits.
  uint32_t start_from(uint32_t offset, uint32_t line) const {
    if (line > last_line_) return size_ + 1;
    offset = near_start(offset, line);
    while (numbers_[(offset >> shift_) + 1] < line) offset += marked;
    return offset;
  }

  /// Completes a table that has its buckets and lines.
  void find_groups() {
    // A comparison reads up to 16 entries from that of the line after the last.
    std::fill_n(&lows_[last_line_ + 1], lanes, static_cast<uint16_t>(size_ + 1));
    for (uint32_t group = 0, first = 0; group <= (last_line_ + 1) / group_lines; ++group) {
      const uint32_t line = group * group_lines, end = start_from(first, line + group_lines);
      groups_[group] = end - first < long_line ? first & ~1U : add_far_group(line, first);
      first = end;
    }
    if (far_) far_->starts.shrink_to_fit();
  }

  LOCBENCH_ATTRIBUTE(noinline) uint32_t add_far_group(uint32_t line, uint32_t start) {
    if (!far_) far_ = std::make_unique<Far>();
    const auto place = static_cast<uint32_t>(far_->starts.size());
    for (const uint32_t end = std::min(line + group_lines, last_line_ + 2); line < end; ++line) {
      far_->starts.push_back(start);
      const uint32_t next = start_from(start, line + 1);
      if (next - start >= long_line) add_long_line({start, next, line});
      start = next;
    }
    return place * 2 + 1;
  }

  void add_long_line(LongLine added) {
    far_->long_lines.resize(size_ / long_line + 2);
    for (uint32_t part = (added.start + long_line - 1) / long_line;
         part <= (added.end - 1) / long_line; ++part) {
      far_->long_lines[part] = added;
    }
    // The LF before it is looked up as its first byte.
    near_size_ = std::min(near_size_, added.start - (added.start > 0 ? 1 : 0));
  }

  /// It reuses the old array if the number of lines is the same.
  void take_lows(LineStarts& old, uint32_t first, uint32_t end, const List<uint32_t>& added) {
    const size_t rest = first + added.size(), lines = size_t{last_line_} + 1;
    if (last_line_ == old.last_line_) {
      lows_ = std::move(old.lows_);
    } else {
      lows_.reset(new uint16_t[lines + lanes]);
      std::copy_n(old.lows_.get(), first, lows_.get());
      std::copy_n(&old.lows_[end], lines - rest + lanes, &lows_[rest]);
    }
    std::transform(added.begin(), added.end(), &lows_[first],
                   [](uint32_t start) { return static_cast<uint16_t>(start); });
    const auto growth = static_cast<uint16_t>(size_ - old.size_);
    // In whole vectors, which compilers need at -O2. The last may reach into the padding.
    for (uint16_t *part = &lows_[rest], *last = &lows_[lines]; part < last; part += lanes) {
      for (uint32_t i = 0; i < lanes; ++i) part[i] = static_cast<uint16_t>(part[i] + growth);
    }
  }

  /// The buckets and one more, and then the groups.
  std::unique_ptr<uint32_t[]> numbers_;
  /// A group's start, rounded down to an even number. Or else twice its place in `Far::starts`,
  /// plus 1.
  uint32_t* groups_ = nullptr;
  std::unique_ptr<uint16_t[]> lows_;
  std::unique_ptr<Far> far_;
  uint32_t last_line_ = 0;
  uint32_t size_ = 0;
  uint32_t near_size_ = 0;
  uint8_t shift_ = 0;
};

}  // namespace LOCBENCH_TARGET
}  // namespace locbench::standalone
