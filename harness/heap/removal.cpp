#include "harness/heap/removal.hpp"

#include <algorithm>
#include <deque>
#include <map>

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
bool is_reference(const Snapshot& snapshot, uint32_t edge) {
  using enum Snapshot::Link;
  const Snapshot::Link link = snapshot.links[edge];
  return link == element || link == variable ||
         (link == property && snapshot.link_name(edge) != "__proto__");
}

std::string path_to(const Heap& heap, std::span<const uint32_t> via, uint32_t node) {
  const Snapshot& snapshot = heap.snapshot;
  std::vector<std::string> steps;
  while (via[node] != from_nowhere && snapshot.type(node) != "synthetic") {
    const uint32_t edge = via[node];
    const uint32_t source = source_of(snapshot.graph, edge);
    // V8's own tables between a collection and its entries say nothing to a reader.
    if (heap.is_object(node) || is_reference(snapshot, edge)) {
      steps.push_back(is_reference(snapshot, edge) ||
                              snapshot.links[edge] >= Snapshot::Link::from_key
                          ? fmt::format("{}: {}", snapshot.step(edge), heap.class_of(node))
                          : heap.class_of(node));
    }
    node = source;
  }
  std::ranges::reverse(steps);
  if (steps.size() > longest_path) {
    steps.erase(steps.begin() + longest_path / 2 + 1, steps.end() - longest_path / 2);
    steps[longest_path / 2] = "...";
  }
  return fmt::format("{}", fmt::join(steps, " > "));
}

}  // namespace

Removal::Removal(const Heap& heap)
    : heap_(heap), cut_(heap.snapshot.links.size()), kept_(heap.snapshot.graph.size()) {}

void Removal::cut_edges_to(uint32_t source, std::span<const uint32_t> targets) {
  const Snapshot& snapshot = heap_.snapshot;
  for (const uint32_t edge : snapshot.edges(source)) {
    const uint32_t target = snapshot.graph.targets[edge];
    if (snapshot.links[edge] == Snapshot::Link::property) continue;
    if (std::ranges::binary_search(targets, target)) cut_[edge] = true;
    // The global object has a cell for each property.
    if (snapshot.name(target) == "system / PropertyCell" &&
        snapshot.name(source) != snapshot.name(target)) {
      cut_edges_to(target, targets);
    }
  }
}

void Removal::drop_fields(uint32_t object, const Fields& fields,
                          std::span<const uint32_t> dropped) {
  const Snapshot& snapshot = heap_.snapshot;
  const ObjectShapes& shapes = heap_.shapes;
  const ObjectShape& shape = shapes.of(object);
  for (const uint32_t edge : snapshot.edges(object)) {
    if (snapshot.links[edge] != Snapshot::Link::property) continue;
    const auto field = shape.find(snapshot.link_name(edge));
    if (field && std::ranges::count(dropped, *field) > 0) cut_[edge] = true;
  }
  values_.clear();
  size_t boxes = fields.unnamed_boxes.size();
  int64_t in_object = 0;
  for (const uint32_t field : dropped) {
    in_object += field < fields.first_in_store ? 1 : 0;
    if (fields.values[field] != 0) {
      values_.push_back(fields.values[field]);
    } else if (boxes > 0) {
      values_.push_back(fields.unnamed_boxes[--boxes]);
    }
  }
  std::ranges::sort(values_);
  cut_edges_to(object, values_);
  int64_t store_bytes = 0;
  if (fields.store != 0) {
    // A store repeats its object's edges, so a value that another field holds too stays alive.
    cut_edges_to(fields.store, values_);
    const auto stored = std::ssize(shape.fields) - fields.first_in_store;
    const int64_t left = stored - (std::ssize(dropped) - in_object);
    store_bytes =
        std::min(heap_.bytes_of(fields.store), shapes.store_bytes(shape.is_dictionary, stored) -
                                                   shapes.store_bytes(shape.is_dictionary, left));
  }
  shrunk_.push_back({object, static_cast<uint32_t>(in_object * shapes.slot_bytes()),
                     static_cast<uint32_t>(store_bytes)});
}

std::vector<uint32_t> Removal::search(bool after, bool shortest) const {
  const Snapshot& snapshot = heap_.snapshot;
  std::vector<uint32_t> via(snapshot.graph.size(), unreached);
  std::vector<uint8_t> entry_edges_left(snapshot.weak_map_entries);
  for (uint32_t edge = 0; edge < snapshot.links.size(); ++edge) {
    if (snapshot.links[edge] >= Snapshot::Link::from_key) {
      ++entry_edges_left[snapshot.link_names[edge]];
    }
  }
  std::deque<uint32_t> queue;
  const auto reach = [&](uint32_t node, uint32_t edge) {
    if (via[node] != unreached) return;
    via[node] = edge;
    queue.push_back(node);
  };
  const auto spread = [&] {
    while (!queue.empty()) {
      const uint32_t node = shortest ? queue.front() : queue.back();
      shortest ? queue.pop_front() : queue.pop_back();
      for (const uint32_t edge : snapshot.edges(node)) {
        const bool waits = snapshot.links[edge] >= Snapshot::Link::from_key &&
                           --entry_edges_left[snapshot.link_names[edge]] > 0;
        if (!waits && !(after && cut_[edge])) reach(snapshot.graph.targets[edge], edge);
      }
    }
  };
  // The program's own roots go first, for paths that its author recognises.
  for (const uint32_t edge : snapshot.edges(0)) {
    if (snapshot.links[edge] == Snapshot::Link::shortcut) reach(snapshot.graph.targets[edge], edge);
  }
  spread();
  reach(0, from_nowhere);
  for (uint32_t node = 0; after && node < kept_.size(); ++node) {
    if (kept_[node]) reach(node, from_nowhere);
  }
  spread();
  return via;
}

Freed Removal::freed() const {
  const std::vector<uint32_t> before = search(false);
  const std::vector<uint32_t> after = search(true);
  Freed freed{std::vector<bool>(before.size())};
  for (uint32_t node = 0; node < before.size(); ++node) {
    freed.gone[node] = before[node] != unreached && after[node] == unreached;
    if (freed.gone[node]) freed.object_bytes += heap_.bytes_of(node);
  }
  for (const Shrunk& one : shrunk_) {
    if (freed.gone[one.object]) continue;
    freed.slot_bytes += one.slot_bytes;
    freed.store_bytes += one.store_bytes;
  }
  return freed;
}

std::vector<StillHeld> Removal::still_held(const Freed& freed) const {
  const Snapshot& snapshot = heap_.snapshot;
  const std::vector<uint32_t> via = search(true, true);
  std::vector<bool> survivors(via.size());
  for (uint32_t node = 0; node < via.size(); ++node) {
    for (const uint32_t edge : snapshot.edges(node)) {
      const uint32_t target = snapshot.graph.targets[edge];
      if ((cut_[edge] || freed.gone[node]) && is_reference(snapshot, edge) &&
          via[target] < from_nowhere && heap_.is_object(target)) {
        survivors[target] = true;
      }
    }
  }
  // By the class that holds them, and its property: one of them, and the bytes of all.
  std::map<std::pair<std::string, std::string_view>, std::pair<uint32_t, int64_t>> groups;
  for (uint32_t place = 0; place < via.size();) {
    const uint32_t node = heap_.tree.preorder[place];
    place += survivors[node] ? heap_.tree.extent[node] : 1;
    if (!survivors[node]) continue;
    const uint32_t edge = via[node];
    auto& [example, bytes] = groups[{heap_.class_of(source_of(snapshot.graph, edge)),
                                     is_reference(snapshot, edge) ? snapshot.link_name(edge) : ""}];
    if (bytes == 0 || heap_.retained[node] > heap_.retained[example]) example = node;
    bytes += static_cast<int64_t>(heap_.retained[node]);
  }
  std::vector<std::pair<uint32_t, int64_t>> largest;
  largest.reserve(groups.size());
  for (const auto& group : groups) largest.push_back(group.second);
  std::ranges::stable_sort(largest, std::greater(), [](const auto& one) { return one.second; });
  constexpr size_t most_paths = 3;
  std::vector<StillHeld> held;
  for (const auto& [example, bytes] : largest | std::views::take(most_paths)) {
    held.push_back({path_to(heap_, via, example), bytes});
  }
  return held;
}

Without without_properties(const Heap& heap, std::span<const std::string> names) {
  const Snapshot& snapshot = heap.snapshot;
  Without result{.owners = std::vector<int64_t>(names.size())};
  std::vector<std::vector<uint32_t>> dropped;
  for (const ObjectShape& shape : heap.shapes.all()) {
    std::vector<uint32_t>& own = dropped.emplace_back();
    for (size_t at = 0; at < names.size(); ++at) {
      std::string_view name = names[at];
      if (name.starts_with(shape.label + ".")) name.remove_prefix(shape.label.size() + 1);
      const auto field = shape.find(name);
      if (!field) continue;
      result.owners[at] += static_cast<int64_t>(shape.objects);
      if (std::ranges::count(own, *field) == 0) own.push_back(*field);
    }
  }
  Removal removal(heap);
  Fields fields;
  for (uint32_t node = 0; node < snapshot.graph.size(); ++node) {
    if (const auto& own = dropped[heap.shapes.number_of(node)]; !own.empty()) {
      heap.shapes.read(node, fields);
      removal.drop_fields(node, fields, own);
    }
    if (heap.is_object(node)) continue;
    for (const uint32_t edge : snapshot.edges(node)) {
      if (!is_reference(snapshot, edge)) continue;
      const auto name = std::ranges::find(names, snapshot.link_name(edge));
      if (name == names.end()) continue;
      removal.drop_edge(edge);
      ++result.owners[name - names.begin()];
    }
  }
  result.freed = removal.freed();
  result.still_held = removal.still_held(result.freed);
  // What is much less than the saving, or a trifle of the heap, explains nothing.
  std::erase_if(result.still_held, [&](const StillHeld& one) {
    return one.bytes < result.freed.bytes() / 10 ||
           one.bytes < static_cast<int64_t>(heap.retained[0] / 1000);
  });
  return result;
}

}  // namespace locbench
