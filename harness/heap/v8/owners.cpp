#include "harness/heap/v8/snapshot.hpp"

namespace locbench {
namespace {

/// What the program's own roots reach, as against the runtime's and the debugger's.
std::vector<bool> program_objects(const Snapshot& snapshot) {
  std::vector<bool> reached(snapshot.graph.size());
  std::vector<uint32_t> pending;
  const auto reach = [&](uint32_t node) {
    if (!reached[node]) pending.push_back(node);
    reached[node] = true;
  };
  for (const uint32_t edge : snapshot.edges(0)) {
    const uint32_t root = snapshot.graph.targets[edge];
    if (snapshot.links[edge] == Snapshot::Link::program_root ||
        snapshot.name(root) == "(Document DOM trees)") {
      reach(root);
    }
  }
  while (!pending.empty()) {
    const uint32_t node = pending.back();
    pending.pop_back();
    for (const uint32_t target : snapshot.graph.from(node)) reach(target);
  }
  return reached;
}

}  // namespace

/// The edges that DevTools calls essential (`computeIsEssentialEdge` in its HeapSnapshot.ts). A
/// WeakMap's value belongs to its key, and the runtime owns nothing that the program reaches too.
/// The root takes every node that is left without a holder.
Graph Snapshot::owning_edges() const {
  const std::vector<bool> of_program = program_objects(*this);
  const auto owns = [&](uint32_t node, uint32_t edge) {
    const uint32_t target = graph.targets[edge];
    return links[edge] != Link::from_table && target != node &&
           (node == 0 || of_program[node] || !of_program[target]);
  };
  std::vector<bool> held(graph.size());
  for (uint32_t node = 0; node < graph.size(); ++node) {
    for (const uint32_t edge : edges(node)) {
      if (owns(node, edge)) held[graph.targets[edge]] = true;
    }
  }
  Graph owning;
  owning.targets.reserve(graph.targets.size());
  for (uint32_t node = 0; node < graph.size(); ++node) {
    for (const uint32_t edge : edges(node)) {
      if (owns(node, edge)) owning.targets.push_back(graph.targets[edge]);
    }
    for (uint32_t orphan = 1; node == 0 && orphan < held.size(); ++orphan) {
      if (!held[orphan]) owning.targets.push_back(orphan);
    }
    owning.firsts.push_back(owning.targets.size());
  }
  return owning;
}

}  // namespace locbench
