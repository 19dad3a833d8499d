// Where a file's multibyte characters are, without its text. It is a part of line_table.hpp.
//
//   page of 4 KiB       | which of its 64 blocks have any 64 | blocks before 32 |
//   block that has any  | continuation bytes 64 | bytes before that are no unit 32 | run 8 |
//
// So the code units before an offset take two population counts, however long its line is.
#pragma once

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "vector.hpp"

namespace locbench::standalone {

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
    if (blocks_.empty()) return;
    const auto count = static_cast<uint32_t>(blocks_.size());
    pages_.resize(file_size / 4096 + 1, {0, count});
    blocks_.push_back({});
    all_are_no_unit_ = encoding_ == Encoding::utf32 ||
                       std::all_of(blocks_.begin(), blocks_.end(), [&](const Block& block) {
                         return no_unit(block.continuation, block.run) == block.continuation;
                       });
    for (uint32_t i = 0; i < count; ++i) {
      const Block& block = blocks_[i];
      blocks_[i + 1].no_unit_before =
          block.no_unit_before + count_ones(no_unit(block.continuation, block.run));
    }
    pages_.shrink_to_fit();
    blocks_.shrink_to_fit();
  }

  /// Calls `visit(offset, continuation)`, as for `add`, with the marks from `from` up to `to`.
  template <class Visit>
  void for_each(uint32_t from, uint32_t to, const Visit& visit) const {
    for (size_t page = from / 4096; page < pages_.size() && page <= to / 4096; ++page) {
      const Block* block = &blocks_[pages_[page].blocks_before];
      for (uint64_t left = pages_[page].blocks; left != 0; left &= left - 1, ++block) {
        const auto base = static_cast<uint32_t>(page * 4096) + 64 * lowest_one(left);
        const uint32_t first = std::max(base, from);
        if (first >= to || first - base >= 64) continue;
        const uint64_t marks = block->continuation >> (first - base);
        visit(first, to - first < 64 ? marks & below(to - first) : marks);
      }
    }
  }

  /// The first and the end of the longest run of bytes between blocks that have any.
  std::pair<uint32_t, uint32_t> longest_gap(uint32_t file_size) const {
    std::pair<uint32_t, uint32_t> longest{0, 0};
    uint32_t first = 0;
    const auto end_gap = [&](uint32_t end, uint64_t /*continuation*/) {
      if (end - first > longest.second - longest.first) longest = {first, end};
      first = std::min(end + 64, file_size);
    };
    for_each(0, file_size, end_gap);
    end_gap(file_size, 0);
    return longest;
  }

  struct Byte {
    uint32_t units_before;
    /// Whether it is a continuation byte.
    bool continues;
  };

  /// This and `place_of` need a table that is not empty.
  [[gnu::always_inline]] Byte byte_at(uint32_t offset) const {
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

  static uint64_t below(uint32_t count) { return (uint64_t{1} << count) - 1; }

  /// In UTF-16, the third continuation byte of a character stands for its second unit.
  uint64_t no_unit(uint64_t marks, uint8_t run) const {
    if (all_are_no_unit_) return marks;
    if (encoding_ == Encoding::utf8) return 0;
    return marks & ~((marks << 1 | run >> 1) & (marks << 2 | run));
  }

  void add_to_block(uint32_t number, uint64_t continuation) {
    if (continuation == 0) return;
    if (!blocks_.empty() && number == last_block_) {
      blocks_.back().continuation |= continuation;
      return;
    }
    const bool adjoins = !blocks_.empty() && number == last_block_ + 1;
    pages_.resize(number / 64 + 1, {0, static_cast<uint32_t>(blocks_.size())});
    pages_.back().blocks |= uint64_t{1} << number % 64;
    const auto run = static_cast<uint8_t>(adjoins ? blocks_.back().continuation >> 62 : 0);
    blocks_.push_back({continuation, 0, run});
    last_block_ = number;
  }

  std::vector<Page> pages_;
  std::vector<Block> blocks_;
  uint32_t last_block_ = 0;
  Encoding encoding_;
  /// Of the continuation bytes. It is so in UTF-32, and in UTF-16 without surrogate pairs.
  bool all_are_no_unit_ = false;
};

}  // namespace locbench::standalone
