// rank: ours, after the rank directories of succinct bit vectors. It keeps no text.
//
//   64 bytes of text | line ends 64 | line 32 | column 32 |
//                    | characters 64 |      only in a file with a CR or a wide character
//   64 lines         | block 32 |
//
// A line is a population count of the mask below the offset, and a column its leading zeros, or two
// more population counts.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "layouts/line_index.hpp"
#include "layouts/parts/block_index.hpp"

namespace locbench {

class StoredBlocks {
 public:
  StoredBlocks() = default;
  StoredBlocks(std::string_view text, Encoding /*encoding*/)
      : count_(block_count(text)), blocks_(std::make_unique_for_overwrite<Block[]>(count_)) {}

  void set_plain(uint32_t block, BlockStart start, uint64_t lf) { blocks_[block] = {lf, start}; }

  void set(uint32_t block, BlockStart start, BlockMarks marks) {
    if (!characters_) [[unlikely]] {
      characters_ = std::make_unique_for_overwrite<uint64_t[]>(count_);
      for (uint32_t i = 0; i < block; ++i) characters_[i] = BlockMarks::plain(lf(i)).characters;
    }
    blocks_[block] = {marks.breaks, start};
    characters_[block] = marks.characters;
  }

  BlockStart start(uint32_t block) const { return blocks_[block].start; }
  uint64_t lf(uint32_t block) const { return blocks_[block].breaks; }
  BlockMarks marks(uint32_t block) const { return {blocks_[block].breaks, characters_[block]}; }

 private:
  struct Block {
    uint64_t breaks;
    BlockStart start;
  };
  static_assert(sizeof(Block) == 16);

  size_t count_ = 0;
  std::unique_ptr<Block[]> blocks_;
  std::unique_ptr<uint64_t[]> characters_;
};

class Rank : public BlockIndex<StoredBlocks> {
 public:
  static constexpr About about{
      .name = "rank",
      .summary = "Per 64 bytes the line, the column and bit masks: no search, no branch, no text",
      .origin = "ours",
      .limits = "A quarter of the text's size; three eighths with a CR or a wide character",
  };

  using BlockIndex::BlockIndex;
};

}  // namespace locbench
