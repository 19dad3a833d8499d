// rank: ours, after the rank directories of succinct bit vectors. It keeps no text.
//
//   64 bytes of text | line ends 64 | line 32 | column 32 |                  ASCII without a CR
//                    | breaks 64 | characters 64 | line 32 | column 32 |     any other file
//   64 lines         | block 32 |
//
// A line is a population count of the mask below the offset, and a column its leading zeros, or two
// more population counts.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <tuple>

#include "layouts/line_index.hpp"
#include "layouts/parts/block_index.hpp"

namespace locbench {

class StoredBlocks {
 public:
  StoredBlocks() = default;
  StoredBlocks(std::string_view text, Encoding /*encoding*/)
      : count_(block_count(text)), plain_(std::make_unique_for_overwrite<PlainBlock[]>(count_)) {}

  void set(size_t block, PlainBlock value) { plain_[block] = value; }

  void set(size_t block, MarkedBlock value) {
    if (plain_) [[unlikely]] {
      widen(block);
    }
    marked_[block] = value;
  }

  BlockStart start(uint32_t block) const {
    return plain_ ? plain_[block].start : marked_[block].start;
  }
  const PlainBlock& plain(uint32_t block) const { return plain_[block]; }
  const MarkedBlock& marked(uint32_t block) const { return marked_[block]; }

  auto owned() const { return std::tie(plain_, marked_); }

 private:
  static_assert(sizeof(PlainBlock) == 16 && sizeof(MarkedBlock) == 24);

  /// A whole file has one form, since a flag on each block would be mispredicted.
  void widen(uint32_t done) {
    marked_ = std::make_unique_for_overwrite<MarkedBlock[]>(count_);
    for (uint32_t i = 0; i < done; ++i)
      marked_[i] = {BlockMarks::plain(plain_[i].lf), plain_[i].start};
    plain_.reset();
  }

  size_t count_ = 0;
  std::unique_ptr<PlainBlock[]> plain_;
  std::unique_ptr<MarkedBlock[]> marked_;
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
