#include "harness/heap/summary.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

namespace locbench {
namespace {

constexpr size_t deepest_owner = 12;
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

/// A node that retains enough to be shown, with those below it.
struct Branch {
  uint32_t node = 0;
  uint64_t retained = 0;
  double location_bytes = 0;
  std::vector<Branch> below;
};

void add_owners(const Heap& heap, Branch& branch, int depth, HeapSummary& summary) {
  std::ranges::stable_sort(branch.below, std::greater(), &Branch::retained);
  for (Branch& one : branch.below) {
    summary.owners.push_back({depth, owner_label(heap, branch.node, one.node),
                              static_cast<int64_t>(one.retained), one.location_bytes});
    add_owners(heap, one, depth + 1, summary);
  }
}

/// Snapshots list small integers, and the spelling of their values, as nodes without bytes.
bool is_counted(const Heap& heap, uint32_t node) {
  return heap.bytes[node] > 0 ||
         !(heap.embeds() || heap.is(node, Type::Kind::number) || heap.is(node, Type::Kind::string));
}

}  // namespace

HeapSummary summary_of(const Heap& heap, const Holdings& holdings) {
  HeapSummary summary;
  // Types of one name are one class.
  std::unordered_map<std::string_view, uint32_t> by_name;
  std::vector<uint32_t> by_type(heap.types.size(), UINT32_MAX);
  // For each class, how many of its objects dominate the present node.
  std::vector<uint32_t> open;
  // By depth, those that wait for their owner.
  std::array<std::vector<Branch>, deepest_owner + 2> branches;
  // Of all nodes so far, and of those before each node of the path from the root.
  double location_bytes = 0;
  std::array<double, deepest_owner + 1> location_bytes_before{};
  size_t next_depth = 0;
  const auto enter = [&](uint32_t node) {
    if (next_depth <= deepest_owner) location_bytes_before.at(next_depth) = location_bytes;
    ++next_depth;
    location_bytes += holdings.bytes_in(heap, node);
    if (!is_counted(heap, node)) return;
    uint32_t& number = by_type[heap.node_types[node]];
    if (number == UINT32_MAX) {
      const auto [known, fresh] = by_name.try_emplace(heap.type_of(node).name, by_name.size());
      if (fresh)
        summary.classes.push_back(
            {.name = heap.type_of(node).name, .is_untyped = heap.is(node, Type::Kind::unknown)});
      open.resize(by_name.size());
      number = known->second;
    }
    ++open[number];
    ++summary.classes[number].objects;
    summary.classes[number].bytes += heap.bytes_of(node);
    summary.classes[number].location_bytes += holdings.bytes_in(heap, node);
  };
  heap.tree().walk(heap.bytes, enter, [&](uint32_t node, size_t depth, uint64_t retained) {
    next_depth = depth;
    if (depth <= deepest_owner && (depth == 0 || retained > heap.bytes.sum() / owner_parts))
      branches.at(depth).push_back({node, retained,
                                    location_bytes - location_bytes_before.at(depth),
                                    std::exchange(branches.at(depth + 1), {})});
    const uint32_t number = by_type[heap.node_types[node]];
    if (is_counted(heap, node) && --open[number] == 0)
      summary.classes[number].retained += static_cast<int64_t>(retained);
  });
  for (const HeapSummary::Class& one : summary.classes) {
    summary.objects += one.objects;
    summary.bytes += one.bytes;
    summary.typed_bytes += one.is_untyped ? 0 : one.bytes;
  }
  std::ranges::stable_sort(summary.classes, std::greater(), &HeapSummary::Class::bytes);
  add_owners(heap, branches[0][0], 0, summary);
  return summary;
}

}  // namespace locbench
