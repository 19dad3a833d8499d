// A node's bounds, from those that its first and last token already hold.
#pragma once

#include "layouts/host.hpp"

namespace locbench {

/// `bounds_of` maps an embedded value to its `start` and `end`. The node has tokens.
auto bounding(const NodeRecord& node, const auto& host, auto bounds_of) {
  auto bounds = bounds_of(host[node.tokens.first]);
  bounds.end = bounds_of(host[node.tokens.last()]).end;
  return bounds;
}

}  // namespace locbench
