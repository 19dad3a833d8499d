#include "harness/heap/shapes.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <map>
#include <numeric>
#include <unordered_map>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace locbench {
namespace {

using PropertyNames = std::vector<std::string>;

constexpr size_t names_in_a_label = 6;
/// The hidden class, the properties and the elements.
constexpr int64_t header_slots = 3;
constexpr int64_t store_header_slots = 2;
/// A descriptor and a dictionary's entry each take so many slots, with the key first.
constexpr uint32_t entry_slots = 3;

bool is_javascript_object(const Snapshot& snapshot, uint32_t node) {
  return snapshot.type(node) == "object" && !snapshot.name(node).starts_with("system / ");
}

/// As V8 names the property's edge.
std::string key_name(const Snapshot& snapshot, uint32_t key) {
  if (snapshot.type(key) != "symbol") return std::string(snapshot.name(key));
  const uint32_t description = snapshot.follow(key, "name");
  if (description == 0 || snapshot.type(description) != "string") return "<symbol>";
  const std::string_view name = snapshot.name(description);
  return name.starts_with('#') ? std::string(name) : fmt::format("<symbol {}>", name);
}

/// The keys of a table whose entries start at the slots that are `first` modulo their size.
PropertyNames keys_in(const Snapshot& snapshot, uint32_t table, uint32_t first) {
  PropertyNames keys;
  if (table == 0) return keys;
  for (const uint32_t edge : snapshot.edges(table)) {
    const std::string_view name = snapshot.link_name(edge);
    const uint32_t key = snapshot.graph.targets[edge];
    uint32_t slot = 0;
    if (std::from_chars(name.begin(), name.end(), slot).ec == std::errc() &&
        slot % entry_slots == first &&
        (snapshot.type(key) == "string" || snapshot.type(key) == "symbol")) {
      keys.push_back(key_name(snapshot, key));
    }
  }
  return keys;
}

/// Hidden classes share their descriptors with those that extend them. A class owns those of the
/// class that it started from, and one more for each step since.
PropertyNames described_by(const Snapshot& snapshot, uint32_t map) {
  PropertyNames keys = keys_in(snapshot, snapshot.follow(map, "descriptors"), 0);
  size_t steps = 0;
  for (uint32_t back = 0; steps < keys.size() && (back = snapshot.follow(map, "back_pointer")) != 0;
       ++steps) {
    map = back;
  }
  const size_t inherited = keys_in(snapshot, snapshot.follow(map, "descriptors"), 0).size();
  keys.resize(std::min(keys.size(), steps + inherited));
  return keys;
}

PropertyNames edge_names(const Snapshot& snapshot, uint32_t object) {
  PropertyNames names;
  for (const uint32_t edge : snapshot.edges(object)) {
    const std::string_view name = snapshot.link_name(edge);
    if (snapshot.links[edge] == Snapshot::Link::property && name != "__proto__") {
      names.emplace_back(name);
    }
  }
  return names;
}

ObjectShape shape_with(std::string_view constructor, PropertyNames fields, bool is_dictionary) {
  ObjectShape shape{.label = std::string(constructor),
                    .fields = std::move(fields),
                    .is_dictionary = is_dictionary,
                    .is_array = constructor == "Array"};
  // An array's length is in its header.
  if (shape.is_array) std::erase(shape.fields, "length");
  shape.by_name.resize(shape.fields.size());
  std::iota(shape.by_name.begin(), shape.by_name.end(), 0);
  const auto name_at = [&](uint32_t field) -> std::string_view { return shape.fields[field]; };
  std::ranges::sort(shape.by_name, {}, name_at);
  if (constructor != "Object") return shape;
  const auto shown =
      std::span(shape.by_name).first(std::min(shape.by_name.size(), names_in_a_label));
  shape.label = fmt::format("{{{}{}}}", fmt::join(shown | std::views::transform(name_at), ", "),
                            shown.size() < shape.fields.size() ? ", ..." : "");
  return shape;
}

}  // namespace

std::optional<uint32_t> ObjectShape::find(std::string_view name) const {
  // Most shapes are small, and most names differ in length.
  if (constexpr size_t few = 16; fields.size() <= few) {
    const auto field = std::ranges::find(fields, name);
    return field != fields.end() ? std::optional<uint32_t>(field - fields.begin()) : std::nullopt;
  }
  const auto place = std::ranges::lower_bound(
      by_name, name, {}, [&](uint32_t field) -> std::string_view { return fields[field]; });
  if (place == by_name.end() || fields[*place] != name) return std::nullopt;
  return *place;
}

ObjectShapes::ObjectShapes(const Snapshot& snapshot)
    : snapshot_(snapshot), numbers_(snapshot.graph.size()) {
  for (uint32_t node = 0; node < snapshot.graph.size(); ++node) {
    // Objects are multiples of a slot.
    if (snapshot.bytes[node] % 8 == 4 && snapshot.type(node) == "object") slot_bytes_ = 4;
  }
  // Only for the hidden classes that name their objects' properties.
  std::unordered_map<uint32_t, uint32_t> by_map;
  std::map<std::tuple<uint32_t, bool, PropertyNames>, uint32_t> by_names;
  const auto by_own_names = [&](uint32_t object) {
    const uint32_t store = snapshot.follow(object, "properties");
    const bool is_dictionary = store != 0 && snapshot.type(store) == "array";
    // The entries fill the dictionary to its end, after a prefix whose length depends on the
    // version.
    const auto slots = static_cast<uint32_t>(snapshot.bytes[store] / slot_bytes_);
    PropertyNames names =
        keys_in(snapshot, is_dictionary ? store : 0, (slots - store_header_slots) % entry_slots);
    if (names.empty()) names = edge_names(snapshot, object);
    if (is_dictionary) std::ranges::sort(names);
    const auto [known, fresh] =
        by_names.try_emplace({snapshot.names[object], is_dictionary, names}, shapes_.size());
    if (fresh) shapes_.push_back(shape_with(snapshot.name(object), names, is_dictionary));
    return known->second;
  };
  for (uint32_t node = 0; node < snapshot.graph.size(); ++node) {
    if (!is_javascript_object(snapshot, node)) continue;
    const uint32_t map = snapshot.follow(node, "map");
    const auto [known, fresh] = by_map.try_emplace(map);
    if (fresh && map != 0) {
      if (PropertyNames names = described_by(snapshot, map); !names.empty()) {
        known->second = shapes_.size();
        shapes_.push_back(shape_with(snapshot.name(node), std::move(names), false));
      }
    }
    numbers_[node] = known->second != 0 ? known->second : by_own_names(node);
    ++shapes_[numbers_[node]].objects;
  }
}

void ObjectShapes::read(uint32_t object, Fields& fields) const {
  const ObjectShape& shape = of(object);
  fields.values.assign(shape.fields.size(), 0);
  fields.unnamed_boxes.clear();
  fields.store = 0;
  for (const uint32_t edge : snapshot_.edges(object)) {
    const uint32_t target = snapshot_.graph.targets[edge];
    const Snapshot::Link link = snapshot_.links[edge];
    if (link == Snapshot::Link::property) {
      if (const auto field = shape.find(snapshot_.link_name(edge))) fields.values[*field] = target;
    } else if (link == Snapshot::Link::hidden && snapshot_.is_box(target)) {
      fields.unnamed_boxes.push_back(target);
    } else if (link == Snapshot::Link::internal && snapshot_.link_name(edge) == "properties") {
      fields.store = target;
    }
  }
  const auto count = static_cast<int64_t>(shape.fields.size());
  const int64_t room = static_cast<int64_t>(snapshot_.bytes[object]) / slot_bytes_ - header_slots -
                       (shape.is_array ? 1 : 0);
  fields.first_in_store = shape.is_dictionary ? 0
                          : fields.store == 0 ? count
                                              : std::clamp<int64_t>(room, 0, count);
  if (fields.store == 0 || shape.is_dictionary) return;
  for (const uint32_t value : snapshot_.graph.from(fields.store)) {
    if (snapshot_.is_box(value) && std::ranges::count(fields.values, value) == 0) {
      fields.unnamed_boxes.push_back(value);
    }
  }
}

int64_t ObjectShapes::store_bytes(bool is_dictionary, int64_t fields) const {
  constexpr int64_t growth = 3;
  constexpr int64_t dictionary_header_slots = 8;
  constexpr uint64_t least_entries = 4;
  if (is_dictionary) {
    const uint64_t entries = std::max(least_entries, std::bit_ceil<uint64_t>(fields + fields / 2));
    return slot_bytes_ * (dictionary_header_slots + entry_slots * static_cast<int64_t>(entries));
  }
  if (fields == 0) return 0;
  return slot_bytes_ * (store_header_slots + (fields + growth - 1) / growth * growth);
}

}  // namespace locbench
