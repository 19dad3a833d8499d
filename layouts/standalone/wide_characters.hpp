// Where a file's multibyte characters are, without its text. It is a part of line_table.hpp.
//
//   page of 4 KiB       | which of its 64 blocks have any 64 | blocks before 32 |
//   block that has any  | continuation bytes 64 | bytes before that are no unit 32 | run 8 |
//
// So the code units before an offset take two population counts, however long its line is.
//
// Copyright (c) 2026 The locbench authors. SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "vector.hpp"

namespace locbench::standalone {
inline namespace LOCBENCH_TARGET {

/// What a column counts.
enum class Encoding : uint8_t { utf8, utf16, utf32 };

class WideCharacters {
 public:
  explicit WideCharacters(Encoding encoding) : encoding_(encoding) {}

  bool is_empty() const { return pages_.empty(); }

  /// Marks continuation bytes among the 64 from `offset`. None that is marked already lies after.
  void add(uint32_t offset, uint64_t continuation) {
    const uint32_t shift = offset % 64;
    add_to_block(offset / 64, continuation << shift);
    if (shift != 0) add_to_block(offset / 64 + 1, continuation >> (64 - shift));
  }

  /// Call it after the last `add`, and before any query.
  void finish(uint32_t file_size) {
    count_from(0, file_size);
    pages_.shrink_to_fit();
    blocks_.shrink_to_fit();
  }

  /// The bytes from `from` up to `to` give way to `text`. The pages before them stay as they are.
  void edit(uint32_t from, uint32_t to, std::string_view text, uint32_t new_size) {
    const size_t first_page = is_empty() ? 0 : from / 4096;
    const uint32_t kept = is_empty() ? 0 : pages_[first_page].blocks_before;
    const std::vector<Page> pages(pages_.data() + first_page, pages_.data() + pages_.size());
    const std::vector<Block> blocks(blocks_.data() + kept, blocks_.data() + blocks_.size());
    pages_.resize(first_page);
    blocks_.resize(kept);
    // Only whether the last block adjoins the next one matters.
    const bool adjoins = first_page > 0 && pages_.back().blocks >> 63 != 0;
    last_block_ = adjoins ? static_cast<uint32_t>(first_page * 64 - 1) : no_block;
    const auto add_again = [&](uint32_t first, uint32_t end, uint32_t growth) {
      for (size_t page = first / 4096 - std::min<size_t>(first / 4096, first_page);
           page < pages.size() && page + first_page <= end / 4096; ++page) {
        const Block* block = &blocks[pages[page].blocks_before - kept];
        for (uint64_t left = pages[page].blocks; left != 0; left &= left - 1, ++block) {
          const auto base =
              static_cast<uint32_t>((page + first_page) * 4096) + 64 * lowest_one(left);
          const uint32_t at = std::max(base, first);
          if (at >= end || at - base >= 64) continue;
          const uint64_t marks = block->continuation >> (at - base);
          add(at + growth, end - at < 64 ? marks & below(end - at) : marks);
        }
      }
    };
    add_again(0, from, 0);
    for_each_block(text, 0, text.size(), [&](size_t base, const ByteMasks& masks) {
      add(from + static_cast<uint32_t>(base), masks.continuation);
    });
    add_again(to, UINT32_MAX, from + static_cast<uint32_t>(text.size()) - to);
    count_from(kept - (kept > 0), new_size);
  }

  /// The first and the end of a long run of bytes that has none. It is the longest of those that
  /// reach a page's edge, which takes one step for each page.
  std::pair<uint32_t, uint32_t> longest_gap(uint32_t file_size) const {
    std::pair<uint32_t, uint32_t> longest{0, 0};
    uint32_t first = 0;
    const auto end_gap = [&](uint32_t end) {
      if (end - first > longest.second - longest.first) longest = {first, end};
    };
    for (uint32_t page = 0; page < pages_.size(); ++page) {
      const uint64_t blocks = pages_[page].blocks;
      if (blocks == 0) continue;
      end_gap(page * 4096 + 64 * lowest_one(blocks));
      first = std::min(page * 4096 + 64 * highest_one(blocks) + 64, file_size);
    }
    end_gap(file_size);
    return longest;
  }

  struct Byte {
    uint32_t units_before;
    /// Whether it is a continuation byte.
    bool continues;
  };

  /// This and `place_of` need a table that is not empty.
  LOCBENCH_ATTRIBUTE(always_inline) Byte byte_at(uint32_t offset) const {
    const Page& page = pages_[offset / 4096];
    const uint32_t number = offset / 64 % 64;
    const Block& block = blocks_[page.blocks_before + count_ones(page.blocks & below(number))];
    const uint64_t marks = block.continuation & (0 - (page.blocks >> number & 1));
    return {
        offset - block.no_unit_before - count_ones(no_unit(marks, block.run) & below(offset % 64)),
        (marks >> offset % 64 & 1) != 0};
  }

  /// The start of a character, and the code units before it.
  struct Place {
    uint32_t offset;
    uint32_t units;
  };

  /// Of the character that `offset` is in.
  Place place_of(uint32_t offset) const {
    for (uint32_t back = 0; back <= std::min(offset, 3U); ++back) {
      if (const Byte byte = byte_at(offset - back); !byte.continues) {
        return {offset - back, byte.units_before};
      }
    }
    // In text that is not UTF-8, a run of continuation bytes may be of any length.
    return {offset, byte_at(offset).units_before};
  }

  auto owned() const { return std::tie(pages_, blocks_); }

 private:
  struct Page {
    uint64_t blocks;
    uint32_t blocks_before;
  };
  struct Block {
    uint64_t continuation;
    uint32_t no_unit_before;
    /// Whether the last two bytes before the block are continuation bytes, the nearer in bit 1.
    uint8_t run;
  };

  /// No block has this number, or the next.
  static constexpr uint32_t no_block = UINT32_MAX - 1;

  static uint64_t below(uint32_t count) { return (uint64_t{1} << count) - 1; }

  /// In UTF-16, the third continuation byte of a character stands for its second unit.
  uint64_t no_unit(uint64_t marks, uint8_t run) const {
    if (all_are_no_unit_) return marks;
    if (encoding_ == Encoding::utf8) return 0;
    return marks & ~((marks << 1 | run >> 1) & (marks << 2 | run));
  }

  LOCBENCH_ATTRIBUTE(always_inline) void add_to_block(uint32_t number, uint64_t continuation) {
    if (continuation == 0) return;
    if (number == last_block_) {
      blocks_.back().continuation |= continuation;
      return;
    }
    if (pages_.size() <= number / 64)
      pages_.resize(number / 64 + 1, {0, static_cast<uint32_t>(blocks_.size())});
    pages_.back().blocks |= uint64_t{1} << number % 64;
    const auto run =
        static_cast<uint8_t>(number == last_block_ + 1 ? blocks_.back().continuation >> 62 : 0);
    blocks_.emplace_back();
    blocks_.back().continuation = continuation;
    blocks_.back().run = run;
    last_block_ = number;
  }

  /// The blocks up to and including `first` have their counts already.
  void count_from(uint32_t first, uint32_t file_size) {
    if (blocks_.empty()) return pages_.clear();
    const auto count = static_cast<uint32_t>(blocks_.size());
    pages_.resize(file_size / 4096 + 1, {0, count});
    blocks_.emplace_back();
    const bool all_before = first == 0 || all_are_no_unit_;
    all_are_no_unit_ = encoding_ == Encoding::utf32;
    uint64_t units = 0;
    for (uint32_t i = first, sum = blocks_[first].no_unit_before; i < count; ++i) {
      const uint64_t marks = no_unit(blocks_[i].continuation, blocks_[i].run);
      units |= marks ^ blocks_[i].continuation;
      blocks_[i + 1].no_unit_before = sum += count_ones(marks);
    }
    all_are_no_unit_ = all_before && units == 0;
  }

  std::vector<Page> pages_;
  std::vector<Block> blocks_;
  uint32_t last_block_ = no_block;
  Encoding encoding_;
  /// Of the continuation bytes. It is so in UTF-32, and in UTF-16 without surrogate pairs.
  bool all_are_no_unit_ = false;
};

}  // namespace LOCBENCH_TARGET
}  // namespace locbench::standalone
