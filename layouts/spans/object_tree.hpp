// object-tree: the Language Server Protocol's types, held on every item as in BrighterScript v1.
//
//   item | pointer | -> Location | uri | range | -> Range | start | end |
//   start, end -> Position | line | column |
//
// Four heap objects an item. The lexer counts lines and columns as it goes, and a node allocates a
// tree of its own after comparing those of its parts.
#pragma once

#include <algorithm>
#include <memory>
#include <tuple>

#include "layouts/contract.hpp"
#include "layouts/parts/bounding.hpp"
#include "layouts/parts/post_order.hpp"
#include "layouts/parts/trackers.hpp"

namespace locbench {

struct ObjectTree {
  static constexpr Shape shape{.embedded = {.pointers = 1, .names = "pointer to a location object"},
                               .objects = {{{.pointers = 2, .names = "uri, range"},
                                            {.pointers = 2, .names = "start, end"},
                                            {.words = 2, .names = "line, column"},
                                            {.words = 2, .names = "line, column"}}}};
  static constexpr About about{
      .name = "object-tree",
      .summary = "A pointer to a Location, a Range and two Positions: four heap objects",
      .origin = "BrighterScript v1, LSP types",
      .token = shape,
      .node = shape,
      .adoption = {.idea =
                       "each node points to a Location, which has a Range, which has two Positions",
                   .plain = true,
                   .stores_lines = true},
  };

  struct RangeObject {
    std::unique_ptr<Position> start;
    std::unique_ptr<Position> end;

    auto owned() const { return std::tie(start, end); }
  };
  struct LocationObject {
    const Uri* uri;
    std::unique_ptr<RangeObject> range;

    auto owned() const { return std::tie(range); }
  };
  using Tree = std::unique_ptr<LocationObject>;
  using Token = Tree;
  using Node = Tree;

  class Builder {
   public:
    explicit Builder(const Source& source) : uri_(source.uri), tokens_(source), empties_(source) {}

    Tree token(const TokenRecord& token) { return allocate(tokens_.range(token.span)); }

    Tree node(const NodeRecord& node, const auto& host) {
      if (node.tokens.empty()) return allocate(empties_.at(node.span.start).range(node.span));
      const Range own = bounding(node, host, range_of);
      Range range = own;
      for (const NodeId child : Children(host, node)) {
        if (!host[child]) continue;
        const Range part = range_of(host[child]);
        range = {std::min(range.start, part.start), std::max(range.end, part.end)};
      }
      if (range != own) [[unlikely]] {
        refuse_node_order();
      }
      return allocate(range);
    }

   private:
    Tree allocate(Range range) const {
      auto start = std::make_unique<Position>(range.start);
      auto end = std::make_unique<Position>(range.end);
      auto both = std::make_unique<RangeObject>(RangeObject{std::move(start), std::move(end)});
      return std::make_unique<LocationObject>(LocationObject{uri_, std::move(both)});
    }

    const Uri* uri_;
    LineTracker tokens_;
    AnyOrder<LineTracker> empties_;
  };

  static Range range_of(const Tree& tree) { return {*tree->range->start, *tree->range->end}; }

  static Location locate(const Tree& tree, auto /*id*/, const auto& /*host*/) {
    return tree ? Location{tree->uri, range_of(tree)} : Location{};
  }

  static Position cursor(Position position, const auto& /*host*/) { return position; }

  static Side side(const Tree& tree, auto /*id*/, const auto& /*host*/, Position cursor) {
    return tree ? side_of(*tree->range->start, *tree->range->end, cursor) : Side::ahead;
  }
};

}  // namespace locbench
