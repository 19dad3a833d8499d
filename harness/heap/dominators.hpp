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
  /// The nearest node that every path from the root passes. Empty until `find_owners`.
  std::vector<uint32_t> owner;

  DominatorTree() = default;
  explicit DominatorTree(const Graph& graph);

  void find_owners();
  /// For each node, its own bytes and those of all that it dominates.
  ByteCounts retained(const ByteCounts& own) const;
};

}  // namespace locbench
