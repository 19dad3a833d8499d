// packed-line-column: the Go compiler's XPos, and the idea of GCC's location_t. Lossy.
//
//   item     | file 32 | start 32 | end 32 |       file 0 is synthetic
//   position | line 20 | column 8 | flags 4 |
//
// A line or a column that is too large becomes the largest that fits. The flags are for Go's code
// generator, and are 0 here. Go holds a start alone, in 8 bytes; the end is added for a full range.
#pragma once

#include <algorithm>
#include <cstdint>

#include "layouts/contract.hpp"
#include "layouts/parts/slot_table.hpp"
#include "layouts/parts/trackers.hpp"

namespace locbench {

class PackedLineColumn {
 public:
  static constexpr Shape shape{
      .embedded = {.words = 3, .names = "file, start line and column, end line and column"}};
  static constexpr About about{
      .name = "packed-line-column",
      .summary = "A file's number, and twice a line in 20 bits and a column in 8, saturating",
      .origin = "Go's compiler, GCC",
      .limits = "Wrong past line 1,048,575 or column 255",
      .lossy = true,
      .token = shape,
      .node = shape,
      .adoption =
          {.idea = "each node holds its file's number, and twice a 20-bit line and an 8-bit column",
           .tables = "a table of all files",
           .stores_lines = true},
  };

  struct Packed {
    uint32_t file = 0;
    uint32_t start = 0;
    uint32_t end = 0;
  };
  using Token = Packed;
  using Node = Packed;
  /// One more than its slot among the URIs.
  using File = uint32_t;

  class Builder {
   public:
    Builder(PackedLineColumn& store, const Source& source)
        : file_(store.uris_.add(source.uri) + 1), tokens_(source), empties_(source) {}

    Packed token(const TokenRecord& token) { return item(tokens_.range(token.span)); }

    Packed node(const NodeRecord& node, const auto& host) {
      if (node.tokens.empty()) return item(empties_.at(node.span.start).range(node.span));
      return {file_, host[node.tokens.first].start, host[node.tokens.last()].end};
    }

    File finish(const auto& /*host*/) const { return file_; }

   private:
    Packed item(Range range) const { return {file_, pack(range.start), pack(range.end)}; }

    File file_;
    LineTracker tokens_;
    AnyOrder<LineTracker> empties_;
  };

  void drop(const auto& host) { uris_.remove(host.file() - 1); }

  Location locate(Packed item, auto /*id*/, const auto& /*host*/) const {
    if (item.file == 0) return {};
    return {uris_[item.file - 1], {unpack(item.start), unpack(item.end)}};
  }

  static uint32_t cursor(Position position, const auto& /*host*/) { return pack(position); }

  static Side side(Packed item, auto /*id*/, const auto& /*host*/, uint32_t cursor) {
    return item.file != 0 ? side_of(item.start, item.end, cursor) : Side::ahead;
  }

 private:
  static constexpr int column_shift = 4;
  static constexpr int line_shift = 12;
  static constexpr uint32_t last_column = (uint32_t{1} << (line_shift - column_shift)) - 1;
  static constexpr uint32_t last_line = UINT32_MAX >> line_shift;

  static uint32_t pack(Position position) {
    return std::min(raw(position.line), last_line) << line_shift |
           std::min(raw(position.column), last_column) << column_shift;
  }

  static Position unpack(uint32_t packed) {
    return {Line{packed >> line_shift}, Column{packed >> column_shift & last_column}};
  }

  SlotTable<const Uri*> uris_;
};

}  // namespace locbench
