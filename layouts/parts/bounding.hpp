// A node's bounds, worked out as BrighterScript does: by comparing those of its parts.
#pragma once

#include <algorithm>
#include <optional>

#include "layouts/host.hpp"

namespace locbench {

/// The least `start` and greatest `end` of a node's first and last token and its children.
/// `bounds_of` maps an embedded value to its bounds, or to nothing if it is synthetic. The node has
/// tokens.
template <class Host, class BoundsOf>
auto bounding(const NodeRecord& node, const Host& host, BoundsOf bounds_of) {
  auto bounds = *bounds_of(host[node.tokens.first]);
  const auto widen = [&](const auto& part) {
    if (!part) return;
    bounds.start = std::min(bounds.start, part->start);
    bounds.end = std::max(bounds.end, part->end);
  };
  if (node.tokens.size() > 1) widen(bounds_of(host[node.tokens.last()]));
  for (const NodeId child : Children(host, node)) widen(bounds_of(host[child]));
  return bounds;
}

}  // namespace locbench
