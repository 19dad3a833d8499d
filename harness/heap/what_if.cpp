#include "harness/heap/what_if.hpp"

#include <algorithm>
#include <deque>
#include <future>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace locbench {
namespace {

constexpr uint32_t unreached = UINT32_MAX;
constexpr uint32_t from_nowhere = UINT32_MAX - 1;
/// A longer path is shown by its two ends.
constexpr size_t longest_path = 10;

uint32_t source_of(const Graph& graph, uint32_t edge) {
  return std::ranges::upper_bound(graph.firsts, edge) - graph.firsts.begin() - 1;
}

/// Whether the program itself would name the edge, as it doesn't one to a hidden class.
bool is_reference(const Heap& heap, uint32_t edge) {
  using enum Heap::Link;
  const Heap::Link link = heap.links[edge];
  return link == element || link == variable || link == field;
}

std::string path_to(const Heap& heap, std::span<const uint32_t> via, uint32_t node) {
  std::vector<std::string> steps;
  while (via[node] != from_nowhere && !heap.is(node, Type::Kind::root)) {
    const uint32_t edge = via[node];
    const std::string name = short_name(heap.type_of(node).name);
    // A runtime's own tables between a collection and its entries say nothing to a reader.
    if (is_reference(heap, edge) ||
        (heap.is_object(node) && heap.links[edge] >= Heap::Link::from_key)) {
      steps.push_back(fmt::format("{}: {}", heap.step(edge), name));
    } else if (heap.is_object(node)) {
      steps.push_back(name);
    }
    node = source_of(heap.graph, edge);
  }
  std::ranges::reverse(steps);
  if (steps.size() > longest_path) {
    steps.erase(steps.begin() + longest_path / 2 + 1, steps.end() - longest_path / 2);
    steps[longest_path / 2] = "...";
  }
  return fmt::format("{}", fmt::join(steps, " > "));
}

/// Says of each edge, when a search comes to it, whether it keeps its target alive.
class LiveEdges {
 public:
  LiveEdges(const Heap& heap, const std::vector<bool>& cut)
      : heap_(heap), cut_(cut), entry_edges_left_(heap.weak_map_entries) {
    for (uint32_t edge = 0; heap.weak_map_entries > 0 && edge < heap.links.size(); ++edge) {
      if (heap.links[edge] >= Heap::Link::from_key) ++entry_edges_left_[heap.labels[edge]];
    }
  }

  bool operator()(uint32_t edge) const {
    const bool waits =
        heap_.links[edge] >= Heap::Link::from_key && --entry_edges_left_[heap_.labels[edge]] > 0;
    return !waits && !cut_[edge];
  }

 private:
  const Heap& heap_;
  const std::vector<bool>& cut_;
  mutable std::vector<uint8_t> entry_edges_left_;
};

std::vector<bool> reached_without(const Heap& heap, const std::vector<bool>& cut,
                                  std::vector<uint32_t> kept) {
  kept.push_back(0);
  return heap.graph.reached_from(kept, LiveEdges(heap, cut));
}

/// For each node, the last edge of a shortest path to it that takes no edge of `cut`.
std::vector<uint32_t> paths_without(const Heap& heap, const std::vector<bool>& cut) {
  std::vector<uint32_t> via(heap.graph.size(), unreached);
  const LiveEdges is_live(heap, cut);
  std::deque<uint32_t> queue;
  const auto reach = [&](uint32_t node, uint32_t edge) {
    if (via[node] != unreached) return;
    via[node] = edge;
    queue.push_back(node);
  };
  const auto spread = [&] {
    for (; !queue.empty(); queue.pop_front()) {
      for (const uint32_t edge : heap.edges(queue.front())) {
        if (is_live(edge)) reach(heap.graph.targets[edge], edge);
      }
    }
  };
  via[0] = from_nowhere;
  // The program's own roots go first, for paths that its author recognises.
  for (const uint32_t edge : heap.edges(0)) {
    if (heap.links[edge] == Heap::Link::program_root) reach(heap.graph.targets[edge], edge);
  }
  spread();
  queue.push_back(0);
  spread();
  return via;
}

}  // namespace

bool Edit::removes(uint32_t field) const {
  return whole || std::ranges::any_of(swaps, [&](const Swap& swap) {
           return std::ranges::count(swap.fields, field) > 0;
         });
}

const Edit* Change::edit_of(const Heap& heap, uint32_t object) const {
  if (of_object) return of_object(object);
  const auto edit = types.find(heap.node_types[object]);
  return edit != types.end() ? &edit->second : nullptr;
}

std::vector<bool> Change::removed_places(const Heap& heap) const {
  std::vector<bool> removed(heap.places.size());
  for (uint32_t at = 1; at < removed.size(); ++at) {
    const Place& place = heap.places[at];
    const auto own = types.find(place.type);
    const auto holder = types.find(heap.places[place.parent].type);
    removed[at] = removed[place.parent] || (own != types.end() && own->second.whole) ||
                  (holder != types.end() && holder->second.removes(place.field));
  }
  return removed;
}

Saving saving_of(const Heap& heap, const Change& change) {
  Effects effects{std::vector<bool>(heap.links.size())};
  for (const uint32_t edge : change.cut) effects.cut[edge] = true;
  heap.apply(change, effects);
  Saving saving{std::move(effects.cut), std::vector<bool>(heap.graph.size())};
  if (std::ranges::find(saving.cut, true) != saving.cut.end()) {
    auto before = std::async(std::launch::async, [&] {
      std::call_once(heap.finding_reachable, [&] {
        heap.reachable = reached_without(heap, std::vector<bool>(heap.links.size()), {});
      });
    });
    const std::vector<bool> after = reached_without(heap, saving.cut, change.kept);
    before.get();
    for (uint32_t node = 0; node < after.size(); ++node) {
      if (after[node] || !heap.reachable[node]) continue;
      saving.gone[node] = true;
      saving.gone_bytes += heap.bytes_of(node);
    }
  }
  for (const auto& [node, bytes] : effects.shrunk) {
    if (!saving.gone[node]) saving.shrunk_bytes += bytes;
  }
  for (uint32_t node = 0; !effects.shrunk_types.empty() && node < heap.graph.size(); ++node) {
    if (!saving.gone[node] && heap.bytes[node] > 0)
      saving.shrunk_bytes += effects.shrunk_types[heap.node_types[node]];
  }
  return saving;
}

std::vector<StillHeld> still_held(const Heap& heap, const Saving& saving) {
  const std::vector<uint32_t> via = paths_without(heap, saving.cut);
  const DominatorTree& tree = heap.tree();
  std::vector<bool> survivors(via.size());
  for (uint32_t node = 0; node < via.size(); ++node) {
    for (const uint32_t edge : heap.edges(node)) {
      const uint32_t target = heap.graph.targets[edge];
      if ((saving.cut[edge] || saving.gone[node]) && is_reference(heap, edge) &&
          via[target] < from_nowhere && heap.is_object(target)) {
        survivors[target] = true;
      }
    }
  }
  struct Group {
    int64_t bytes = 0;
    /// The bytes and the node of its largest.
    std::pair<int64_t, uint32_t> example;
  };
  // By the class that holds them, and its field.
  std::map<std::pair<std::string_view, std::string>, Group> groups;
  for (uint32_t place = 0; place < via.size();) {
    const uint32_t node = tree.preorder[place];
    int64_t left = 0;
    for (const uint32_t end = place + (survivors[node] ? tree.extent[node] : 1); place < end;
         ++place)
      left += saving.gone[tree.preorder[place]] ? 0 : heap.bytes_of(tree.preorder[place]);
    if (!survivors[node]) continue;
    const uint32_t edge = via[node];
    const bool is_named = is_reference(heap, edge) && heap.links[edge] != Heap::Link::element;
    auto& [bytes, example] =
        groups[{heap.type_of(source_of(heap.graph, edge)).name, is_named ? heap.step(edge) : ""}];
    if (left > example.first || bytes == 0) example = {left, node};
    bytes += left;
  }
  const int64_t least =
      std::max(saving.bytes() / 10, static_cast<int64_t>(heap.bytes.sum() / 1000));
  std::vector<Group> largest;
  for (const auto& [holder, group] : groups) {
    if (group.bytes >= least) largest.push_back(group);
  }
  std::ranges::stable_sort(largest, std::greater(), &Group::bytes);
  constexpr size_t most_paths = 3;
  std::vector<StillHeld> held;
  for (const auto& [bytes, example] : largest | std::views::take(most_paths)) {
    held.push_back({path_to(heap, via, example.second), bytes});
  }
  return held;
}

}  // namespace locbench
