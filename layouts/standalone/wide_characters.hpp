// Where a file's multibyte characters are, without its text. It is a part of line_table.hpp.
//
//   4 KiB of text                  | which of its 64 blocks have any 64 | blocks before 32 |
//   64 bytes that have any of them | continuation bytes 64 | bytes before that are no unit 32 | run
//   8 |
//
// So the code units before an offset take two population counts, however long its line is.
#pragma once

#include <algorithm>
#include <cstdint>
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
    for (uint32_t i = 0; i < count; ++i) {
      blocks_[i + 1].no_unit_before = blocks_[i].no_unit_before + count_ones(no_unit(blocks_[i]));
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

  /// The start of a character, and the code units before it.
  struct Place {
    uint32_t offset;
    uint32_t units;
  };

  /// Of the character that `offset` is in. It needs a table that is not empty.
  Place place_of(uint32_t offset) const {
    const Page& page = pages_[offset / 4096];
    const uint32_t number = offset / 64 % 64;
    const uint32_t bit = offset % 64;
    const Block& block = blocks_[page.blocks_before + count_ones(page.blocks & below(number))];
    const uint64_t has_block = 0 - (page.blocks >> number & 1);
    if (__builtin_expect((block.continuation & has_block) >> bit & 1, 0) && offset > 0) {
      return place_before(offset);
    }
    return {offset,
            offset - block.no_unit_before - count_ones(no_unit(block) & has_block & below(bit))};
  }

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
  uint64_t no_unit(const Block& block) const {
    const uint64_t marks = block.continuation;
    const uint64_t third = marks & (marks << 1 | block.run >> 1) & (marks << 2 | block.run);
    return encoding_ == Encoding::utf8 ? 0 : encoding_ == Encoding::utf16 ? marks & ~third : marks;
  }

  bool continues(uint32_t offset) const {
    const Page& page = pages_[offset / 4096];
    const uint32_t number = offset / 64 % 64;
    const Block& block = blocks_[page.blocks_before + count_ones(page.blocks & below(number))];
    return (page.blocks >> number & block.continuation >> offset % 64 & 1) != 0;
  }

  /// In text that is not UTF-8, a run of continuation bytes may be of any length.
  [[gnu::noinline]] Place place_before(uint32_t offset) const {
    for (uint32_t back = 1; back <= std::min(offset, 3U); ++back) {
      if (!continues(offset - back)) return place_of(offset - back);
    }
    const Page& page = pages_[offset / 4096];
    const Block& block =
        blocks_[page.blocks_before + count_ones(page.blocks & below(offset / 64 % 64))];
    return {offset,
            offset - block.no_unit_before - count_ones(no_unit(block) & below(offset % 64))};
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
};

}  // namespace locbench::standalone
