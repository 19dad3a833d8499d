// children-compact: RBS::Location in rbs 3.10. As children-array, with two offsets for a range.
//
//   item     | pointer | -> record | buffer 64 | start 32 | end 32 | children 64 |     24 bytes
//   children | length 16 | capacity 16 | required 32 | and each: | name 32 | range |   8 + 12n
//   buffer   | uri | line starts, 32 bits each |                                       per file
//
// Offsets count the columns' units, and a line is found by binary search. rbs keeps the text and
// splits it into lines at the first query, as LazyUnitLines does. With UnitLines the line starts
// are made with the file, and the text can go.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "layouts/contract.hpp"
#include "layouts/parts/child_block.hpp"
#include "layouts/parts/rbs_records.hpp"
#include "layouts/parts/unit_offsets.hpp"

namespace locbench {

/// Without children it is a span layout, with a record for each token too.
template <bool HoldsChildren, class Lines = UnitLines>
struct ChildrenCompact {
  static constexpr Shape shape{
      .embedded = {.pointers = 1, .names = "pointer to a location object"},
      .objects = {{{.pointers = 2, .words = 2, .names = "buffer, children, start, end"}}},
      .native = true};
  static constexpr About about{
      .name = "children-compact",
      .summary = "A pointer to a 24-byte record of two offsets; children in 8 + 12n bytes",
      .origin = "rbs 3.10",
      .limits = "32 named children a node",
      .needs = {.text = Lines::needs_text},
      .token = HoldsChildren ? Shape{} : shape,
      .node = shape,
      .adoption = {.idea = "each node points to a record with two offsets",
                   .tables = "a table of line starts for each file, 4 B a line, built on first use",
                   .header = "children/children_compact.hpp",
                   .plain = true,
                   .text_for_lines = true},
  };

  struct Record {
    Record(const Lines* lines, UnitSpan bounds) : buffer(lines), range(bounds) {}

    const Lines* buffer;
    UnitSpan range;
    ChildBlock<uint32_t, UnitSpan> children;
  };
  static_assert(sizeof(Record) == shape.objects[0].bytes());

  using File = std::unique_ptr<const Lines>;

  class Builder : public RbsBuilder<Record, UnitCounter, HoldsChildren> {
   public:
    explicit Builder(const Source& source) : Builder(source, std::make_unique<Lines>(source)) {}

    File finish(const auto& /*host*/) { return std::move(buffer_); }

   private:
    Builder(const Source& source, File buffer)
        : Builder::RbsBuilder(source, buffer.get()), buffer_(std::move(buffer)) {}

    File buffer_;
  };
  using Token = typename Builder::Token;
  using Node = typename Builder::Node;

  static Location locate(const Node& item, auto /*id*/, const auto& /*host*/) {
    return item ? item->buffer->locate(item->range) : Location{};
  }

  static std::optional<Span> unit_offsets(const Node& item, auto /*id*/, const auto& /*host*/) {
    return item ? item->range.offsets() : std::nullopt;
  }

  static Location child(const Node& node, NodeId /*id*/, const auto& /*host*/, ChildName name)
    requires HoldsChildren
  {
    const UnitSpan* range = node ? node->children.find(name) : nullptr;
    return range != nullptr && range->located() ? node->buffer->locate(*range) : Location{};
  }

  static uint32_t cursor(Position position, const auto& host) {
    return unit_cursor(host.file()->line_starts(), position);
  }

  static Side side(const Node& item, auto /*id*/, const auto& /*host*/, uint32_t cursor) {
    return item ? item->range.side(cursor) : Side::ahead;
  }
};

}  // namespace locbench
