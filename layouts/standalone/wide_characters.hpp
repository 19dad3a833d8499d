// Where a file's multibyte characters are, without its text. It is a part of line_table.hpp.
//
//   page of 4 KiB      | which of its 64 blocks have any 64 | blocks before 32 | surplus 32 |
//   block that has any | continuation bytes 64 | the low 14 bits of its surplus | run 2 |
//
// The surplus of an offset is how many more bytes than code units come before it. It takes two
// population counts, however long the line is.
//
// Copyright (c) 2026 The locbench authors. SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <tuple>

#include "vector.hpp"

namespace locbench::standalone {
inline namespace LOCBENCH_TARGET {

/// What a column counts.
enum class Encoding : uint8_t { utf8, utf16, utf32 };

class WideCharacters {
 public:
  explicit WideCharacters(Encoding encoding) : encoding_(encoding) {}

  bool is_empty() const { return pages_.empty(); }

  /// Makes room for every block until `finish`, or they would be copied several times.
  void reserve(uint32_t file_size) {
    pages_.reserve(file_size / 4096 + 1);
    blocks_.reserve(file_size / 64 + 2);
  }

  /// Marks continuation bytes among the 64 from `offset`. None that is marked already lies after.
  void add(uint32_t offset, uint64_t continuation) {
    const uint32_t shift = offset % 64;
    add_to_block(offset / 64, continuation << shift);
    if (shift != 0) add_to_block(offset / 64 + 1, continuation >> (64 - shift));
  }

  /// Call it after the last `add`, and before any query.
  void finish(uint32_t file_size) {
    if (blocks_.empty()) return pages_.clear();
    add_pages(file_size / 4096 + 1);
    add_block(0);
    blocks_.shrink_to_fit();
  }

  /// The bytes from `from` up to `to` give way to `text`. The pages before them stay as they are.
  void edit(uint32_t from, uint32_t to, std::string_view text, uint32_t new_size) {
    const uint32_t first_page = is_empty() ? 0 : from / 4096;
    const Page first = is_empty() ? Page{} : pages_[first_page];
    const List<Page> pages(pages_.begin() + first_page, pages_.end());
    const List<Block> blocks(blocks_.begin() + first.blocks_before, blocks_.end());
    pages_.resize(first_page);
    blocks_.resize(first.blocks_before);
    surplus_ = first.surplus;
    // Only whether the last block adjoins the next one matters.
    const bool adjoins = first_page > 0 && pages_.back().blocks >> 63 != 0;
    last_block_ = adjoins ? first_page * 64 - 1 : no_block;
    const auto add_again = [&](uint32_t start, uint32_t end, uint32_t growth) {
      const Block* block = blocks.data();
      for (uint32_t page = 0; page < pages.size() && first_page + page <= end / 4096; ++page) {
        for (uint64_t left = pages[page].blocks; left != 0; left &= left - 1, ++block) {
          const uint32_t base = (first_page + page) * 4096 + 64 * lowest_one(left);
          const uint32_t at = std::max(base, start);
          if (at >= end || at - base >= 64) continue;
          const uint64_t marks = block->marks() >> (at - base);
          add(at + growth, end - at < 64 ? marks & below(end - at) : marks);
        }
      }
    };
    add_again(0, from, 0);
    for_each_block(text, 0, text.size(), [&](size_t base, const ByteMasks& masks) {
      add(from + static_cast<uint32_t>(base), masks.continuation);
    });
    add_again(to, UINT32_MAX, from + static_cast<uint32_t>(text.size()) - to);
    finish(new_size);
  }

  // The rest need a table that is not empty. `start` is that of a line.

  bool has_any(uint32_t start, uint32_t end) const { return surplus(start) != surplus(end); }

  /// The code units from `start` to the character that `offset` is in.
  uint32_t column(uint32_t start, uint32_t offset) const {
    Bytes bytes = bytes_at(offset);
    if (LOCBENCH_EXPECT(bytes.continues(offset), 0))
      bytes = bytes_at(offset = snapped(start, offset));
    if (encoding_ == Encoding::utf8) return offset - start;
    return offset - start - (bytes.surplus_at(offset) - surplus(start));
  }

  /// The start of the character that has that column, or else `end`. `column` is below
  /// `end - start`.
  uint32_t offset(uint32_t start, uint32_t end, uint32_t column) const {
    if (encoding_ == Encoding::utf8) return snapped(start, start + column);
    const uint32_t units = start - surplus(start) + column;
    // A unit takes one to four bytes.
    uint32_t block = (start + column) / 64;
    const auto last = static_cast<uint32_t>(std::min<uint64_t>(end, start + uint64_t{column} * 4));
    for (uint32_t left = last / 64 - block + 1; left > 1; left -= left / 2) {
      const uint32_t middle = (block + left / 2) * 64;
      block += middle - bytes_at(middle).surplus > units ? 0 : left / 2;
    }
    const Bytes bytes = bytes_at(block * 64);
    const uint32_t found = nth_one(~bytes.no_unit, units - (block * 64 - bytes.surplus));
    const uint32_t offset = block * 64 + found;
    if (found == 64 || offset >= end) return end;
    return bytes.continues(offset) ? snapped(start, offset) : offset;
  }

  auto owned() const { return std::tie(pages_, blocks_); }

 private:
  struct Page {
    uint64_t blocks;
    uint32_t blocks_before;
    uint32_t surplus;
  };

  struct Block {
    /// As bytes, so that a block has no padding.
    unsigned char continuation[8];
    /// The run says which of the two bytes before the block are continuation bytes, the nearer in
    /// bit 1.
    uint16_t surplus_and_run;

    uint64_t marks() const {
      uint64_t marks = 0;
      std::memcpy(&marks, continuation, 8);
      return marks;
    }
  };

  /// Any 64 bytes from a multiple of 64, and the surplus of the first.
  struct Bytes {
    uint64_t continuation;
    uint64_t no_unit;
    uint32_t surplus;

    bool continues(uint32_t offset) const { return (continuation >> offset % 64 & 1) != 0; }
    uint32_t surplus_at(uint32_t offset) const {
      return surplus + count_ones(no_unit & below(offset % 64));
    }
  };

  /// No block has this number, or the next.
  static constexpr uint32_t no_block = UINT32_MAX - 1;

  static uint64_t below(uint32_t count) { return (uint64_t{1} << count) - 1; }

  /// In UTF-16, the third continuation byte of a character stands for its second unit. UTF-8 is
  /// counted as UTF-32, for `has_any`.
  uint64_t no_unit(uint64_t marks, uint32_t run) const {
    if (encoding_ != Encoding::utf16) return marks;
    return marks & ~((marks << 1 | run >> 1) & (marks << 2 | run));
  }

  /// Where the bytes have no block, the next block has their surplus.
  LOCBENCH_ATTRIBUTE(always_inline) Bytes bytes_at(uint32_t offset) const {
    const Page& page = pages_[offset / 4096];
    const uint32_t number = offset / 64 % 64;
    const Block& block = blocks_[page.blocks_before + count_ones(page.blocks & below(number))];
    const uint64_t marks = block.marks() & (0 - (page.blocks >> number & 1));
    return {marks, no_unit(marks, block.surplus_and_run % 4U),
            page.surplus + (block.surplus_and_run / 4U - page.surplus) % 16384};
  }

  LOCBENCH_ATTRIBUTE(always_inline) uint32_t surplus(uint32_t offset) const {
    return bytes_at(offset).surplus_at(offset);
  }

  /// In text that is not UTF-8, a run of continuation bytes may be of any length.
  LOCBENCH_ATTRIBUTE(noinline) uint32_t snapped(uint32_t start, uint32_t offset) const {
    const uint32_t first = offset - std::min(offset - start, 3U);
    while (offset > first && bytes_at(offset).continues(offset)) --offset;
    return offset;
  }

  LOCBENCH_ATTRIBUTE(always_inline) void add_to_block(uint32_t number, uint64_t marks) {
    if (marks == 0) return;
    uint32_t run = 0;
    if (LOCBENCH_EXPECT(number == last_block_, 0)) {
      run = blocks_.back().surplus_and_run % 4U;
      surplus_ -= count_ones(no_unit(blocks_.back().marks(), run));
      marks |= blocks_.back().marks();
    } else {
      if (pages_.size() <= number / 64) add_pages(number / 64 + 1);
      pages_.back().blocks |= uint64_t{1} << number % 64;
      const uint64_t before = blocks_.empty() ? 0 : blocks_.back().marks();
      run = static_cast<uint32_t>(before >> 62) * (number == last_block_ + 1);
      add_block(run);
      last_block_ = number;
    }
    surplus_ += count_ones(no_unit(marks, run));
    std::memcpy(blocks_.back().continuation, &marks, 8);
  }

  void add_pages(size_t count) {
    pages_.resize(count, {0, static_cast<uint32_t>(blocks_.size()), surplus_});
  }

  void add_block(uint32_t run) {
    blocks_.emplace_back().surplus_and_run = static_cast<uint16_t>(surplus_ * 4 + run);
  }

  List<Page> pages_;
  List<Block> blocks_;
  /// These two are of the marks that have been added so far.
  uint32_t last_block_ = no_block;
  uint32_t surplus_ = 0;
  Encoding encoding_;
};

}  // namespace LOCBENCH_TARGET
}  // namespace locbench::standalone
