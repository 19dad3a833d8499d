#include <algorithm>

#include "harness/heap/v8/snapshot.hpp"

namespace locbench {
namespace {

/// The program's own roots, as against the runtime's and the debugger's. Up to V8 13 the root has a
/// shortcut to each global object. V8 14 has one to its context instead, and V8 15 has none.
std::vector<uint32_t> program_roots(const Snapshot& snapshot) {
  // The types are not known yet.
  const auto is_context = [&](uint32_t node) {
    const std::string_view type = snapshot.v8_type(node);
    return (type == "hidden" || type == "native") &&
           snapshot.name(node).starts_with("system / NativeContext");
  };
  std::vector<uint32_t> roots;
  bool has_shortcuts = false;
  for (const uint32_t edge : snapshot.edges(0)) {
    const uint32_t root = snapshot.graph.targets[edge];
    const bool is_shortcut = snapshot.links[edge] == Snapshot::Link::program_root;
    if (is_shortcut || snapshot.name(root) == "(Document DOM trees)") roots.push_back(root);
    has_shortcuts |= is_shortcut;
  }
  for (uint32_t node = 1; !has_shortcuts && node < snapshot.graph.size(); ++node) {
    if (is_context(node)) roots.push_back(node);
  }
  for (size_t at = roots.size(); at-- > 0;) {
    const uint32_t global = is_context(roots[at]) ? snapshot.follow(roots[at], "global_object") : 0;
    if (global != 0) roots.push_back(global);
  }
  return roots;
}

/// The edges that DevTools calls essential (`computeIsEssentialEdge` in its HeapSnapshot.ts). A
/// WeakMap's value belongs to its key, and the runtime owns nothing that the program reaches too.
/// The root takes the program's roots, and every node that is left without a holder.
Graph owning_edges(const Heap& heap, std::vector<uint32_t> taken) {
  const Graph& graph = heap.graph;
  const std::vector<bool> of_program = graph.reached_from(taken);
  std::vector<uint8_t> held(graph.size());
  for (const uint32_t root : taken) held[root] = 1;
  Graph owning;
  owning.firsts.reserve(graph.firsts.size());
  owning.targets.reserve(graph.targets.size() + graph.size());
  for (uint32_t node = 0; node < graph.size(); ++node) {
    const bool owns_all = node == 0 || of_program[node];
    for (const uint32_t edge : heap.edges(node)) {
      const uint32_t target = graph.targets[edge];
      if (heap.links[edge] == Heap::Link::from_table || target == node ||
          (!owns_all && of_program[target])) {
        continue;
      }
      held[target] = 1;
      owning.targets.push_back(target);
    }
    owning.firsts.push_back(owning.targets.size());
  }
  for (uint32_t node = 1; node < graph.size(); ++node) {
    if (held[node] == 0) taken.push_back(node);
  }
  owning.targets.insert(owning.targets.begin() + owning.firsts[1], taken.begin(), taken.end());
  for (uint32_t& first : owning.firsts | std::views::drop(1)) first += taken.size();
  return owning;
}

}  // namespace

void Snapshot::find_owners() {
  find_tree([this, roots = program_roots(*this)] {
    DominatorTree found(owning_edges(*this, roots));
    found.find_owners(bytes);
    return found;
  });
}

}  // namespace locbench
