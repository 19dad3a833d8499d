// four-ints: the object tree's contents, flat on the item. BrighterScript's fallback design.
//
//   item | uri 64 | start line 32 | start column 32 | end line 32 | end column 32 |
//
// The lexer counts lines and columns as it goes, and a node takes those of its first and last
// token. Conversion is a copy.
#pragma once

#include "layouts/contract.hpp"
#include "layouts/parts/bounding.hpp"
#include "layouts/parts/trackers.hpp"

namespace locbench {

struct FourInts {
  static constexpr Shape shape{
      .embedded = {.pointers = 1,
                   .words = 4,
                   .names = "uri, start line, start column, end line, end column"}};
  static constexpr About about{
      .name = "four-ints",
      .summary = "Start and end line and column, and a URI pointer",
      .origin = "BrighterScript's fallback",
      .token = shape,
      .node = shape,
      .adoption = {.idea = "each node holds its start and end as lines and columns, and a pointer "
                           "to its file's name",
                   .plain = true,
                   .stores_lines = true},
  };

  using Token = Location;
  using Node = Location;

  class Builder {
   public:
    explicit Builder(const Source& source) : uri_(source.uri), tokens_(source), empties_(source) {}

    Location token(const TokenRecord& token) { return {uri_, tokens_.range(token.span)}; }

    Location node(const NodeRecord& node, const auto& host) {
      if (node.tokens.empty()) return {uri_, empties_.at(node.span.start).range(node.span)};
      return {uri_, bounding(node, host, [](const Location& token) { return token.range; })};
    }

   private:
    const Uri* uri_;
    LineTracker tokens_;
    AnyOrder<LineTracker> empties_;
  };

  static Location locate(const Location& item, auto /*id*/, const auto& /*host*/) { return item; }

  static Position cursor(Position position, const auto& /*host*/) { return position; }

  static Side side(const Location& item, auto /*id*/, const auto& /*host*/, Position cursor) {
    return item ? side_of(item.range.start, item.range.end, cursor) : Side::ahead;
  }
};

}  // namespace locbench
