#include "harness/heap/heap.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

namespace locbench {
namespace {

constexpr int deepest_owner = 12;
/// An owner is shown if it retains one part in this many.
constexpr uint64_t owner_parts = 50;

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
    if (snapshot.links[edge] == Snapshot::Link::shortcut ||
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

/// The edges that DevTools calls essential (`computeIsEssentialEdge` in its HeapSnapshot.ts). A
/// WeakMap's value belongs to its key, and the runtime owns nothing that the program reaches too.
/// The root takes every node that is left without a holder.
Graph owning_edges(const Snapshot& snapshot) {
  const std::vector<bool> of_program = program_objects(snapshot);
  const auto owns = [&](uint32_t node, uint32_t edge) {
    const uint32_t target = snapshot.graph.targets[edge];
    return snapshot.links[edge] != Snapshot::Link::from_table && target != node &&
           (node == 0 || of_program[node] || !of_program[target]);
  };
  std::vector<bool> held(snapshot.graph.size());
  for (uint32_t node = 0; node < snapshot.graph.size(); ++node) {
    for (const uint32_t edge : snapshot.edges(node)) {
      if (owns(node, edge)) held[snapshot.graph.targets[edge]] = true;
    }
  }
  Graph graph;
  graph.targets.reserve(snapshot.graph.targets.size());
  for (uint32_t node = 0; node < snapshot.graph.size(); ++node) {
    for (const uint32_t edge : snapshot.edges(node)) {
      if (owns(node, edge)) graph.targets.push_back(snapshot.graph.targets[edge]);
    }
    for (uint32_t orphan = 1; node == 0 && orphan < held.size(); ++orphan) {
      if (!held[orphan]) graph.targets.push_back(orphan);
    }
    graph.firsts.push_back(graph.targets.size());
  }
  return graph;
}

std::string owner_label(const Heap& heap, uint32_t node) {
  const Snapshot& snapshot = heap.snapshot;
  std::string name(snapshot.type(node) == "synthetic" ? snapshot.name(node) : heap.class_of(node));
  const uint32_t owner = heap.tree.owner[node];
  if (snapshot.type(owner) == "synthetic") return name;
  for (const uint32_t edge : snapshot.edges(owner)) {
    if (snapshot.graph.targets[edge] == node)
      return fmt::format("{}: {}", snapshot.step(edge), name);
  }
  return name;
}

/// Below the node at a place in the preorder.
void add_owners(const Heap& heap, uint32_t place, int depth, HeapSummary& summary) {
  const DominatorTree& tree = heap.tree;
  const auto retained_at = [&](uint32_t at) { return heap.retained[tree.preorder[at]]; };
  std::vector<uint32_t> large;
  const uint32_t end = place + tree.extent[tree.preorder[place]];
  for (uint32_t at = place + 1; at < end; at += tree.extent[tree.preorder[at]]) {
    if (retained_at(at) > heap.retained[0] / owner_parts) large.push_back(at);
  }
  std::ranges::stable_sort(large, std::greater(), retained_at);
  for (const uint32_t at : large) {
    summary.owners.push_back(
        {depth, owner_label(heap, tree.preorder[at]), static_cast<int64_t>(retained_at(at))});
    if (depth + 1 < deepest_owner) add_owners(heap, at, depth + 1, summary);
  }
}

bool is_storage_of_an_object(const Heap& heap, uint32_t node) {
  const std::string_view type = heap.snapshot.type(node);
  const std::string_view name = heap.snapshot.name(node);
  if (type != "array" && type != "number" && name != "system / PropertyArray" &&
      name != "system / JSArrayBufferData" && name != "system / OrderedHashMap" &&
      name != "system / OrderedHashSet") {
    return false;
  }
  const uint32_t owner = heap.tree.owner[node];
  return heap.is_object(owner) || (type == "number" && heap.is_object(heap.tree.owner[owner]));
}

std::string node_version_in(const Snapshot& snapshot) {
  for (uint32_t node = 0; node < snapshot.graph.size(); ++node) {
    if (snapshot.name(node) != "process" || snapshot.type(node) != "object") continue;
    for (const uint32_t edge : snapshot.edges(node)) {
      if (snapshot.link_name(edge) != "version") continue;
      return std::string(snapshot.name(snapshot.graph.targets[edge]));
    }
  }
  return "";
}

}  // namespace

Heap::Heap(const Snapshot& read)
    : snapshot(read), shapes(read), tree(owning_edges(read)), retained(tree.retained(read.bytes)) {}

std::string Heap::class_of(uint32_t node) const {
  if (is_object(node)) return shapes.of(node).label;
  if (snapshot.type(node) == "object") return std::string(snapshot.name(node));
  return fmt::format("({})", snapshot.name(node) == "heap number" ? "number" : snapshot.type(node));
}

bool Heap::counts_as_object(uint32_t node) const {
  return snapshot.bytes[node] > 0 || !(snapshot.is_number(node) || snapshot.type(node) == "string");
}

HeapSummary summary_of(const Heap& heap) {
  HeapSummary summary{.node_version = node_version_in(heap.snapshot)};
  std::unordered_map<std::string, uint32_t> places;
  // For each class, where in the preorder the last subtree that it was credited with ends.
  std::vector<uint32_t> covered;
  for (uint32_t place = 0; place < heap.tree.preorder.size(); ++place) {
    const uint32_t node = heap.tree.preorder[place];
    if (!heap.counts_as_object(node)) continue;
    const auto [known, fresh] = places.try_emplace(heap.class_of(node), places.size());
    if (fresh) {
      summary.classes.push_back({known->first});
      covered.push_back(0);
    }
    HeapSummary::Class& own = summary.classes[known->second];
    ++own.objects;
    ++summary.objects;
    own.bytes += heap.bytes_of(node);
    summary.bytes += heap.bytes_of(node);
    if (heap.is_object(node) || is_storage_of_an_object(heap, node)) {
      summary.object_bytes += heap.bytes_of(node);
    }
    if (place >= covered[known->second]) {
      own.retained += static_cast<int64_t>(heap.retained[node]);
      covered[known->second] = place + heap.tree.extent[node];
    }
  }
  std::ranges::stable_sort(summary.classes, std::greater(), &HeapSummary::Class::bytes);
  add_owners(heap, 0, 0, summary);
  return summary;
}

}  // namespace locbench
