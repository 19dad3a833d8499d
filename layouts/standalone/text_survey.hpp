// The first pass over a text, which tells how large its table must be. It is a part of
// line_table.hpp.
//
// Copyright (c) 2026 The locbench authors. SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "vector.hpp"

namespace locbench::standalone {
inline namespace LOCBENCH_TARGET {

/// The line ends in 64 bytes.
struct BlockEnds {
  /// The last byte of each.
  uint64_t last_bytes;
  uint32_t count;
  /// Not 0 if there is a CR or an LF without the other.
  uint64_t unpaired;
};

/// Of the 64 bytes at `base`. Without `AnyCr`, only an LF ends a line.
template <bool AnyCr>
BlockEnds ends_at(std::string_view text, size_t base, const ByteMasks& masks) {
  if (!AnyCr) return {masks.lf, masks.lf_count, masks.lf};
  const bool lf_is_next = base + 64 < text.size() && text[base + 64] == '\n';
  const uint64_t before_lf = masks.lf >> 1 | uint64_t{lf_is_next} << 63;
  const uint64_t lone_crs = masks.cr & ~before_lf;
  if (LOCBENCH_EXPECT(lone_crs == 0, 1)) return {masks.lf, masks.lf_count, masks.cr ^ before_lf};
  return {masks.lf | lone_crs, count_ones(masks.lf | lone_crs), lone_crs};
}

struct TextSurvey {
  uint32_t line_ends = 0;
  bool has_cr = false;
  /// Whether each line end is a CRLF.
  bool only_crlf = true;
  /// A bit for each line, up to some after the last that has continuation bytes. It is set for
  /// those, and for any line between two of them in the same 64 bytes.
  List<uint64_t> wide_lines;

  /// Calls `on_wide(number, marks)` for each block of 64 bytes that has continuation bytes.
  template <class Visit>
  TextSurvey(std::string_view text, const Visit& on_wide) {
    size_t first = 0;
    while (first < text.size() && !has_cr) first = read_page<false>(text, first, on_wide);
    only_crlf = line_ends == 0 && text.substr(first, 1) != "\n";
    while (first < text.size()) first = read_page<true>(text, first, on_wide);
  }

  /// Or only lone CRs.
  bool has_mixed_ends() const { return has_cr && !only_crlf; }

 private:
  static constexpr size_t page = 4096;

  /// Gives where it stopped. Without `AnyCr` it is quicker, but stops at a block that has a CR.
  template <bool AnyCr, class Visit>
  LOCBENCH_ATTRIBUTE(flatten) size_t read_page(std::string_view text, size_t first,
                                               const Visit& on_wide) {
    // Rare blocks are gathered without a branch, which a few here and there would mispredict.
    struct {
      uint32_t base, line;
    } rare[page / 64], *next = rare;
    const size_t end = std::min(first + page, text.size());
    uint32_t line = line_ends;
    uint64_t unpaired = 0;
    for_each_block(text, first, end, [&](size_t base, const ByteMasks& masks) {
      const BlockEnds ends = ends_at<AnyCr>(text, base, masks);
      *next = {static_cast<uint32_t>(base), line};
      next += AnyCr ? masks.has_wide : masks.has_wide_or_cr;
      line += ends.count;
      unpaired |= ends.unpaired;
    });
    if (AnyCr && unpaired != 0) only_crlf = false;
    line_ends = line;
    if (next != rare && wide_lines.size() < line / 64 + 2)
      wide_lines.resize(line / 32 + 2 + std::min<size_t>(text.size() / 2048, 64));
    for (const auto* block = rare; block < next; ++block) {
      const ByteMasks masks = classify_at(text, block->base);
      if (!AnyCr && masks.cr != 0) {
        has_cr = true;
        line_ends = block->line;
        return block->base;
      }
      if (masks.continuation == 0) continue;
      on_wide(block->base / 64, masks.continuation);
      add_wide_lines(block->line, ends_at<AnyCr>(text, block->base, masks).last_bytes,
                     masks.continuation);
    }
    return end;
  }

  /// Of 64 bytes whose first is on `line`.
  void add_wide_lines(uint32_t line, uint64_t ends, uint64_t marks) {
    // No byte is both a mark and an end.
    const uint32_t first = line + count_ones(ends & (marks - 1));
    const uint32_t last = line + count_ones(ends << (63 - highest_one(marks)));
    const uint64_t lines = (uint64_t{2} << (last - first)) - 1;
    wide_lines[first / 64] |= lines << first % 64;
    wide_lines[first / 64 + 1] |= lines >> 1 >> (63 - first % 64);
  }
};

}  // namespace LOCBENCH_TARGET
}  // namespace locbench::standalone
