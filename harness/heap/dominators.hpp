// Who keeps what alive: the dominator tree of a graph of objects, at any depth without recursion.
#pragma once

#include "harness/heap/graph.hpp"

namespace locbench {

/// The root holds what no path reaches.
struct DominatorTree {
  /// A node, and then all that it dominates.
  std::vector<uint32_t> preorder;
  /// How many nodes that is, for each node.
  std::vector<uint32_t> extent;
  // These two are empty until `find_owners`.
  /// The nearest node that every path from the root passes.
  std::vector<uint32_t> owner;
  /// A node's own bytes, and those of all that it dominates.
  ByteCounts retained;

  explicit DominatorTree(const Graph& graph);

  void find_owners(const ByteCounts& own);

  /// Calls `enter` with each node before all that it dominates, and then `leave` with the node, its
  /// depth and what it retains.
  void walk(const ByteCounts& own, const auto& enter, const auto& leave) const {
    struct Open {
      uint32_t node;
      uint32_t end;
      uint64_t bytes_before;
    };
    std::vector<Open> path;
    uint64_t bytes = 0;
    for (uint32_t place = 0; place < preorder.size(); ++place) {
      const uint32_t node = preorder[place];
      enter(node);
      path.push_back({node, place + extent[node], bytes});
      bytes += own[node];
      for (; !path.empty() && path.back().end == place + 1; path.pop_back())
        leave(path.back().node, path.size() - 1, bytes - path.back().bytes_before);
    }
  }
};

}  // namespace locbench
