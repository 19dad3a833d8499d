// The properties of a snapshot's objects, and where V8 stores them. A snapshot may have no edge for
// a property that holds a number, so names are read from the hidden class or the dictionary.
#include <algorithm>
#include <bit>
#include <charconv>
#include <map>
#include <numeric>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "harness/heap/v8/snapshot.hpp"

namespace locbench {
namespace {

using PropertyNames = std::vector<std::string>;

/// The hidden class, the properties and the elements.
constexpr int64_t header_slots = 3;
constexpr int64_t store_header_slots = 2;
/// A descriptor and a dictionary's entry each take so many slots, with the key first.
constexpr uint32_t entry_slots = 3;

/// What an edge is, if it isn't one of its object's first fields.
enum : uint8_t { further_field = 253, to_store, no_field };

bool is_javascript_object(const Snapshot& snapshot, uint32_t node) {
  return snapshot.v8_type(node) == "object" && !snapshot.name(node).starts_with("system / ");
}

/// The key of a field such as `#line` is a private one.
bool is_symbol(const Snapshot& snapshot, uint32_t key) {
  return snapshot.v8_type(key) == "symbol" ||
         (snapshot.v8_type(key) == "hidden" && snapshot.name(key) == "private symbol");
}

/// As V8 names the property's edge.
std::string key_name(const Snapshot& snapshot, uint32_t key) {
  if (!is_symbol(snapshot, key)) return std::string(snapshot.name(key));
  const uint32_t description = snapshot.follow(key, "name");
  if (description == 0 || snapshot.v8_type(description) != "string") return "<symbol>";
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
        (snapshot.v8_type(key) == "string" || is_symbol(snapshot, key))) {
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
    if (snapshot.links[edge] == Snapshot::Link::field) {
      names.emplace_back(name);
    }
  }
  return names;
}

TypeId add_shape(Snapshot& snapshot, std::string_view constructor, PropertyNames names,
                 bool is_dictionary) {
  // A browser puts the page's address after the name of a global object.
  if (const size_t slash = constructor.find(" / ");
      slash != constructor.npos && constructor.find(':', slash) != constructor.npos)
    constructor = constructor.substr(0, slash);
  Type& type = snapshot.types.emplace_back(Type{
      std::string(constructor), constructor == "Array" ? Type::Kind::array : Type::Kind::record});
  // An array's length is in its header.
  if (type.kind == Type::Kind::array) std::erase(names, "length");
  type.fields.reserve(names.size());
  for (std::string& name : names) type.fields.push_back({std::move(name)});
  std::vector<uint32_t> by_name(names.size());
  std::iota(by_name.begin(), by_name.end(), 0);
  const auto name_at = [&](uint32_t field) -> std::string_view { return type.fields[field].name; };
  std::ranges::sort(by_name, {}, name_at);
  snapshot.shapes.push_back({std::move(by_name), is_dictionary});
  return snapshot.shapes.size() - 1;
}

/// For a node that is no JavaScript object.
Type runtime_type(const Snapshot& snapshot, uint32_t node) {
  const std::string_view type = snapshot.v8_type(node);
  const std::string_view name = snapshot.name(node);
  using enum Type::Kind;
  if (type == "synthetic") return {std::string(name), root};
  if (type == "object") return {std::string(name)};
  return {fmt::format("({})", name == "heap number" ? "number" : type),
          type == "number"                                      ? number
          : type.ends_with("string")                            ? string
          : type == "array" || name == "system / PropertyArray" ? storage
                                                                : opaque};
}

}  // namespace

std::optional<uint32_t> Snapshot::find_field(uint32_t object, std::string_view name) const {
  const std::vector<HeapField>& fields = type_of(object).fields;
  const std::vector<uint32_t>& by_name = shape_of(object).by_name;
  const auto place = std::ranges::lower_bound(
      by_name, name, {}, [&](uint32_t field) -> std::string_view { return fields[field].name; });
  if (place == by_name.end() || fields[*place].name != name) return std::nullopt;
  return *place;
}

void Snapshot::find_types() {
  slot_bytes = 8;
  for (uint32_t node = 0; node < graph.size(); ++node) {
    // Objects are multiples of a slot.
    if (bytes[node] % 8 == 4 && v8_type(node) == "object") slot_bytes = 4;
  }
  runtime = slot_bytes == 4 ? Runtime::v8_compressed : Runtime::v8;
  // Only for the hidden classes that name their objects' properties.
  std::unordered_map<uint32_t, TypeId> by_map;
  std::map<std::tuple<uint32_t, bool, PropertyNames>, TypeId> by_names;
  const auto by_own_names = [&](uint32_t object) {
    const uint32_t store = follow(object, "properties");
    const bool is_dictionary = store != 0 && v8_type(store) == "array";
    // The entries fill the dictionary to its end, after a prefix whose length depends on the
    // version.
    const auto slots = static_cast<uint32_t>(bytes[store] / slot_bytes);
    PropertyNames keys =
        keys_in(*this, is_dictionary ? store : 0, (slots - store_header_slots) % entry_slots);
    if (keys.empty()) keys = edge_names(*this, object);
    if (is_dictionary) std::ranges::sort(keys);
    const auto [known, fresh] = by_names.try_emplace({names[object], is_dictionary, keys});
    if (fresh) known->second = add_shape(*this, name(object), keys, is_dictionary);
    return known->second;
  };
  const auto of_object = [&](uint32_t object) {
    const uint32_t map = follow(object, "map");
    const auto [known, fresh] = by_map.try_emplace(map);
    if (fresh && map != 0) {
      if (PropertyNames keys = described_by(*this, map); !keys.empty())
        known->second = add_shape(*this, name(object), std::move(keys), false);
    }
    return known->second != 0 ? known->second : by_own_names(object);
  };
  std::map<std::pair<uint8_t, uint32_t>, TypeId> runtime_types;
  const auto of_runtime = [&](uint32_t node) {
    const bool name_matters = v8_type(node) == "synthetic" || v8_type(node) == "object" ||
                              name(node) == "heap number" || name(node) == "system / PropertyArray";
    const auto [known, fresh] = runtime_types.try_emplace(
        {v8_types[node], name_matters ? names[node] : UINT32_MAX}, types.size());
    if (fresh) types.push_back(runtime_type(*this, node));
    shapes.resize(types.size());
    return known->second;
  };
  node_types.reserve(graph.size());
  for (uint32_t node = 0; node < graph.size(); ++node) {
    node_types.push_back(is_javascript_object(*this, node) ? of_object(node) : of_runtime(node));
    ++shapes[node_types.back()].objects;
  }
}

void Snapshot::number_edges() {
  edge_fields_.resize(links.size(), no_field);
  // By type, its last object. The next one mostly has the same edges in the same order.
  std::vector<uint32_t> last(types.size());
  for (uint32_t object = 1; object < graph.size(); ++object) {
    if (!is_object(object)) continue;
    const uint32_t other = std::exchange(last[node_types[object]], object);
    uint32_t twin = other != 0 ? graph.firsts[other] : graph.firsts[1];
    for (const uint32_t edge : edges(object)) {
      if (twin < graph.firsts[other + 1] && labels[twin] == labels[edge] &&
          links[twin] == links[edge]) {
        edge_fields_[edge] = edge_fields_[twin];
      } else if (links[edge] == Link::field) {
        if (const auto field = find_field(object, link_name(edge)))
          edge_fields_[edge] = std::min<uint32_t>(*field, further_field);
      } else if (links[edge] == Link::internal && link_name(edge) == "properties") {
        edge_fields_[edge] = to_store;
      }
      ++twin;
    }
  }
}

std::optional<uint32_t> Snapshot::field_of(uint32_t object, uint32_t edge) const {
  if (edge_fields_[edge] < further_field) return edge_fields_[edge];
  return edge_fields_[edge] == further_field ? find_field(object, link_name(edge)) : std::nullopt;
}

void Snapshot::read(uint32_t object, FieldValues& fields) const {
  fields.values.assign(type_of(object).fields.size(), 0);
  fields.store = 0;
  if (!is_object(object)) return;
  for (const uint32_t edge : edges(object)) {
    if (const auto field = field_of(object, edge)) fields.values[*field] = graph.targets[edge];
    if (edge_fields_[edge] == to_store) fields.store = graph.targets[edge];
  }
}

void Snapshot::read_properties(uint32_t object, Properties& fields) const {
  read(object, fields);
  fields.unnamed_boxes.clear();
  for (const uint32_t edge : edges(object)) {
    if (links[edge] == Link::hidden && is_box(graph.targets[edge]))
      fields.unnamed_boxes.push_back(graph.targets[edge]);
  }
  const bool is_dictionary = shape_of(object).is_dictionary;
  const int64_t count = std::ssize(fields.values);
  const int64_t room =
      bytes_of(object) / slot_bytes - header_slots - (is(object, Type::Kind::array) ? 1 : 0);
  fields.first_in_store = is_dictionary       ? 0
                          : fields.store == 0 ? count
                                              : std::clamp<int64_t>(room, 0, count);
  if (fields.store == 0 || is_dictionary) return;
  for (const uint32_t value : graph.from(fields.store)) {
    if (is_box(value) && std::ranges::count(fields.values, value) == 0) {
      fields.unnamed_boxes.push_back(value);
    }
  }
}

bool Snapshot::is_short_array(uint32_t array) const {
  // An array that was filled by `push` has room for 17 elements, after a header of two slots.
  constexpr int64_t most_slots = 19;
  const uint32_t elements = follow(array, "elements");
  return elements != 0 && bytes[elements] > 0 && bytes_of(elements) <= most_slots * slot_bytes;
}

int64_t Snapshot::store_bytes(bool is_dictionary, int64_t fields) const {
  constexpr int64_t growth = 3;
  constexpr int64_t dictionary_header_slots = 8;
  constexpr uint64_t least_entries = 4;
  if (is_dictionary) {
    const uint64_t entries = std::max(least_entries, std::bit_ceil<uint64_t>(fields + fields / 2));
    return slot_bytes * (dictionary_header_slots + entry_slots * static_cast<int64_t>(entries));
  }
  if (fields == 0) return 0;
  return slot_bytes * (store_header_slots + (fields + growth - 1) / growth * growth);
}

}  // namespace locbench
