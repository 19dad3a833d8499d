#include "harness/heap/properties.hpp"

#include <algorithm>
#include <charconv>
#include <map>

namespace locbench {

uint32_t Properties::follow(uint32_t node, std::string_view internal) const {
  const Graph& graph = snapshot_.graph;
  for (uint32_t edge = graph.firsts[node]; edge < graph.firsts[node + 1]; ++edge) {
    if (snapshot_.links[edge] == Snapshot::Link::internal &&
        snapshot_.link_name(edge) == internal) {
      return graph.targets[edge];
    }
  }
  return 0;
}

/// A descriptor is three slots, with the key first. Hidden classes share the array with those that
/// extend them, and own one descriptor for each step back to an empty class.
PropertyNames Properties::described_by(uint32_t map) const {
  const uint32_t descriptors = follow(map, "descriptors");
  if (descriptors == 0) return {};
  const Graph& graph = snapshot_.graph;
  std::map<uint32_t, std::string_view> keys;
  for (uint32_t edge = graph.firsts[descriptors]; edge < graph.firsts[descriptors + 1]; ++edge) {
    const std::string_view name = snapshot_.link_name(edge);
    uint32_t slot = 0;
    if (std::from_chars(name.begin(), name.end(), slot).ec == std::errc() && slot % 3 == 0) {
      keys[slot / 3] = snapshot_.name(graph.targets[edge]);
    }
  }
  uint32_t steps = 0;
  for (uint32_t back = 0; steps < keys.size() && (back = follow(map, "back_pointer")) != 0;
       ++steps) {
    map = back;
  }
  const bool from_empty = follow(map, "descriptors") == 0;
  PropertyNames names;
  for (const auto& [place, key] : keys) {
    if (place < steps || !from_empty) names.push_back(key);
  }
  return names;
}

const PropertyNames& Properties::of(uint32_t object) {
  const uint32_t map = follow(object, "map");
  const auto [known, fresh] = by_map_.try_emplace(map);
  if (fresh && map != 0) known->second = described_by(map);
  names_ = known->second;
  const Graph& graph = snapshot_.graph;
  for (uint32_t edge = graph.firsts[object]; edge < graph.firsts[object + 1]; ++edge) {
    const std::string_view name = snapshot_.link_name(edge);
    if (snapshot_.links[edge] == Snapshot::Link::property && name != "__proto__")
      names_.push_back(name);
  }
  std::ranges::sort(names_);
  names_.erase(std::unique(names_.begin(), names_.end()), names_.end());
  return names_;
}

}  // namespace locbench
