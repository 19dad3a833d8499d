// Who keeps what alive: the dominator tree of a graph of objects, at any depth without recursion.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace locbench {

/// The edges of node n are `targets[firsts[n]]` up to `targets[firsts[n + 1]]`. Node 0 is the root.
struct Graph {
  std::vector<uint32_t> firsts{0};
  std::vector<uint32_t> targets;

  uint32_t size() const { return firsts.size() - 1; }
  std::span<const uint32_t> from(uint32_t node) const {
    return std::span(targets).subspan(firsts[node], firsts[node + 1] - firsts[node]);
  }
};

struct DominatorTree {
  /// The nearest node that every path from the root passes. The root holds what no path reaches.
  std::vector<uint32_t> owner;
  /// A node, and then all that it dominates.
  std::vector<uint32_t> preorder;
  /// How many nodes that is, for each node.
  std::vector<uint32_t> extent;

  DominatorTree() = default;
  explicit DominatorTree(const Graph& graph);

  /// For each node, its own bytes and those of all that it dominates.
  std::vector<uint64_t> retained(std::vector<uint64_t> own) const;
};

}  // namespace locbench
