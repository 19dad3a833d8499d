// checkpoint: ours. It keeps the text, and the position at which every 64 bytes of it begin.
//
//   64 bytes of text | line 32 | column 32 |
//   64 lines         | block 32 |
//
// A query is one vector scan of one block, however long the line.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <tuple>

#include "layouts/line_index.hpp"
#include "layouts/parts/block_index.hpp"

namespace locbench {

class ScannedBlocks {
 public:
  ScannedBlocks() = default;
  ScannedBlocks(std::string_view text, Encoding encoding)
      : text_(text),
        starts_(std::make_unique_for_overwrite<BlockStart[]>(block_count(text))),
        encoding_(encoding) {}

  void set(size_t block, const auto& value) { starts_[block] = value.start; }

  BlockStart start(uint32_t block) const { return starts_[block]; }

  [[gnu::always_inline]] PlainBlock plain(uint32_t block) const {
    return {masks_at(text_, size_t{block} * block_size).lf, starts_[block]};
  }

  [[gnu::always_inline]] MarkedBlock marked(uint32_t block) const {
    return {marks_at(text_, size_t{block} * block_size, encoding_), starts_[block]};
  }

  auto owned() const { return std::tie(starts_); }

 private:
  std::string_view text_;
  std::unique_ptr<BlockStart[]> starts_;
  Encoding encoding_{};
};

class Checkpoint : public BlockIndex<ScannedBlocks> {
 public:
  static constexpr About about{
      .name = "checkpoint",
      .summary = "Per 64 bytes the line and the column so far; one vector scan of the block",
      .origin = "ours",
      .limits = "An eighth of the text's size",
      .needs = {.text = true},
  };

  using BlockIndex::BlockIndex;
};

}  // namespace locbench
