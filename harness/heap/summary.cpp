#include "harness/heap/summary.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

namespace locbench {
namespace {

constexpr int deepest_owner = 12;
/// An owner is shown if it retains one part in this many.
constexpr uint64_t owner_parts = 50;

std::string owner_label(const Heap& heap, uint32_t owner, uint32_t node) {
  std::string name = short_name(heap.type_of(node).name);
  if (heap.is(owner, Type::Kind::root)) return name;
  for (const uint32_t edge : heap.edges(owner)) {
    if (heap.graph.targets[edge] == node) return fmt::format("{}: {}", heap.step(edge), name);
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
    summary.owners.push_back({depth, owner_label(heap, tree.preorder[place], tree.preorder[at]),
                              static_cast<int64_t>(retained_at(at))});
    if (depth + 1 < deepest_owner) add_owners(heap, at, depth + 1, summary);
  }
}

}  // namespace

HeapSummary summary_of(const Heap& heap) {
  HeapSummary summary;
  // Types of one name are one class.
  std::unordered_map<std::string_view, uint32_t> by_name;
  std::vector<uint32_t> by_type(heap.types.size(), UINT32_MAX);
  // For each class, where in the preorder the last subtree that it was credited with ends.
  std::vector<uint32_t> covered;
  for (uint32_t place = 0; place < heap.tree.preorder.size(); ++place) {
    const uint32_t node = heap.tree.preorder[place];
    // Snapshots list small integers, and the spelling of their values, as nodes without bytes.
    if (heap.bytes[node] == 0 &&
        (heap.embeds() || heap.is(node, Type::Kind::number) || heap.is(node, Type::Kind::string))) {
      continue;
    }
    uint32_t& number = by_type[heap.node_types[node]];
    if (number == UINT32_MAX) {
      const auto [known, fresh] = by_name.try_emplace(heap.type_of(node).name, by_name.size());
      if (fresh)
        summary.classes.push_back(
            {.name = heap.type_of(node).name, .is_untyped = heap.is(node, Type::Kind::unknown)});
      covered.resize(by_name.size());
      number = known->second;
    }
    HeapSummary::Class& own = summary.classes[number];
    ++own.objects;
    ++summary.objects;
    own.bytes += heap.bytes_of(node);
    summary.bytes += heap.bytes_of(node);
    summary.typed_bytes += heap.is(node, Type::Kind::unknown) ? 0 : heap.bytes_of(node);
    if (place >= covered[number]) {
      own.retained += static_cast<int64_t>(heap.retained[node]);
      covered[number] = place + heap.tree.extent[node];
    }
  }
  std::ranges::stable_sort(summary.classes, std::greater(), &HeapSummary::Class::bytes);
  add_owners(heap, 0, 0, summary);
  return summary;
}

}  // namespace locbench
