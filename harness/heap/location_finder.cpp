#include "harness/heap/location_finder.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace locbench {
namespace {

/// A range holds positions, a location a range, and something may wrap that.
constexpr int wrapper_levels = 3;
/// An array that was filled by `push` has room for 17 elements, after a header of two slots.
constexpr int64_t most_slots_of_a_range = 19;
/// The most nodes that an object may keep alive, and still be a location by its holder's name.
constexpr uint32_t largest_location = 64;

/// A number, unless its value is known to be a fraction or a time. Sentinels are larger still.
bool could_be_a_place(const Snapshot& snapshot, uint32_t value) {
  if (value == 0) return true;
  if (!snapshot.is_box(value)) return snapshot.is_number(value);
  const uint32_t spelling = snapshot.follow(value, "value");
  if (spelling == 0) return true;
  const double size =
      std::abs(std::strtod(snapshot.strings[snapshot.names[spelling]].c_str(), nullptr));
  constexpr double largest_offset = 0x1p32;
  constexpr double least_sentinel = 9e15;
  return std::isnan(size) || size >= least_sentinel ||
         (size <= largest_offset && size == std::floor(size));
}

}  // namespace

LocationParts& LocationParts::operator+=(const LocationParts& other) {
  ends = std::min(2, ends + other.ends);
  has_lines |= other.has_lines;
  has_offsets |= other.has_offsets;
  has_file |= other.has_file;
  return *this;
}

LocationFinder::ShapeNames LocationFinder::names_of(const ObjectShape& shape) const {
  ShapeNames names;
  Coordinates all;
  for (const std::string& field : shape.fields) {
    FieldName& name = names.fields.emplace_back(field);
    name.names_file |= std::ranges::count(given_.extras, field) > 0;
    names.has_kind |= name.names_kind;
  }
  for (FieldName& name : names.fields) {
    if (names.has_kind && !name.packed.is_empty()) name.coordinates = name.packed;
    all += name.coordinates;
  }
  for (const auto& wanted : given_.numbers) {
    std::vector<uint32_t> places;
    for (const std::string& name : wanted) {
      if (const auto field = shape.find(name)) places.push_back(*field);
    }
    if (places.size() < wanted.size()) continue;
    for (const uint32_t place : places) {
      if (std::ranges::count(names.given, place) == 0) names.given.push_back(place);
    }
  }
  names.may_have_numbers = given_.are_given()
                               ? !names.given.empty()
                               : all.is_location() || (names.has_kind && all.is_enough_alone);
  return names;
}

LocationParts LocationFinder::own_numbers(uint32_t object, const Fields& fields,
                                          std::vector<uint32_t>& places) const {
  const ShapeNames& names = names_[heap_.shapes.number_of(object)];
  if (!names.may_have_numbers) return {};
  const size_t first = places.size();
  const auto holds_number = [&](uint32_t field) {
    return could_be_a_place(heap_.snapshot, fields.values[field]);
  };
  Coordinates all;
  if (given_.are_given()) {
    if (!std::ranges::all_of(names.given, holds_number)) return {};
    for (const uint32_t field : names.given) all += names.fields[field].coordinates;
    places.insert(places.end(), names.given.begin(), names.given.end());
    // With names that say nothing: two numbers are an item's offsets, or an object's position.
    const bool is_span = all.is_empty() ? names.given.size() > 3 ||
                                              (names.given.size() == 2 && names.fields.size() > 2)
                                        : all.is_span();
    const bool has_lines = all.is_empty()
                               ? (!is_span && names.given.size() > 1) || names.given.size() > 3
                               : all.has(Coordinates::line);
    return {static_cast<uint8_t>(is_span ? 2 : 1), has_lines,
            !has_lines || all.has(Coordinates::offset)};
  }
  for (uint32_t field = 0; field < names.fields.size(); ++field) {
    const Coordinates& own = names.fields[field].coordinates;
    if (own.is_empty() || own.has(Coordinates::length) || !holds_number(field)) continue;
    all += own;
    places.push_back(field);
  }
  // Beside an end, or without an offset, a length is that of something else.
  for (uint32_t field = 0; all.takes_length && !all.is_span() && field < names.fields.size();
       ++field) {
    if (!names.fields[field].coordinates.has(Coordinates::length) || !holds_number(field)) continue;
    all += names.fields[field].coordinates;
    places.push_back(field);
  }
  const bool is_vouched_for = names.has_kind || is_named_as_location_[object];
  if (!(all.is_location() && (!all.is_vague || is_vouched_for)) &&
      !(names.has_kind && all.is_enough_alone)) {
    places.resize(first);
    return {};
  }
  return {static_cast<uint8_t>(all.is_span() ? 2 : 1), all.has(Coordinates::line),
          all.has(Coordinates::offset)};
}

bool LocationFinder::points_to_a_location(uint32_t object) const {
  return std::ranges::any_of(heap_.snapshot.graph.from(object),
                             [&](uint32_t target) { return static_cast<bool>(parts_[target]); });
}

LocationParts LocationFinder::parts_in(uint32_t object, bool whatever_else) {
  heap_.shapes.read(object, fields_);
  places_.clear();
  LocationParts parts = own_numbers(object, fields_, places_);
  int pointers = 0;
  for (uint32_t field = 0; field < fields_.values.size(); ++field) {
    const uint32_t value = fields_.values[field];
    if (parts_[value]) {
      parts += parts_[value];
      ++pointers;
    } else if (names_file(object, field)) {
      // Not `undefined` or `null`.
      parts.has_file |= value == 0 || heap_.is_object(value) || heap_.snapshot.is_number(value) ||
                        heap_.snapshot.type(value).ends_with("string");
    } else if (!whatever_else && std::ranges::count(places_, field) == 0) {
      return {};
    }
  }
  // With more, it is a table of locations.
  return pointers <= 2 || whatever_else || !places_.empty() ? parts : LocationParts{};
}

LocationParts LocationFinder::parts_in_array(uint32_t array, const FieldName& holder) const {
  const Snapshot& snapshot = heap_.snapshot;
  const uint32_t elements = snapshot.follow(array, "elements");
  if (elements == 0 || heap_.bytes_of(elements) == 0 ||
      heap_.bytes_of(elements) > most_slots_of_a_range * heap_.shapes.slot_bytes()) {
    return {};
  }
  LocationParts positions;
  for (const uint32_t edge : snapshot.edges(array)) {
    const uint32_t value = snapshot.graph.targets[edge];
    if (snapshot.links[edge] != Snapshot::Link::element || snapshot.is_number(value)) continue;
    if (parts_[value].ends != 1) return {};
    positions += parts_[value];
  }
  if (positions) return positions;
  // Under `start` or `end`, the numbers are a line and a column.
  const bool is_position =
      holder.coordinates.has(Coordinates::start) || holder.coordinates.has(Coordinates::end);
  return {static_cast<uint8_t>(is_position ? 1 : 2), is_position, !is_position};
}

/// Calls `visit` with the name, its spelling and the value of each property that holds an object.
void LocationFinder::for_named_properties(const auto& visit) const {
  const Snapshot& snapshot = heap_.snapshot;
  for (uint32_t node = 0; node < snapshot.graph.size(); ++node) {
    if (!heap_.is_object(node)) continue;
    for (const uint32_t edge : snapshot.edges(node)) {
      const uint32_t value = snapshot.graph.targets[edge];
      if (snapshot.links[edge] != Snapshot::Link::property || parts_[value] ||
          !heap_.is_object(value)) {
        continue;
      }
      if (const auto field = heap_.shapes.of(node).find(snapshot.link_name(edge))) {
        visit(names_[heap_.shapes.number_of(node)].fields[*field], snapshot.link_name(edge), value);
      }
    }
  }
}

void LocationFinder::find_arrays() {
  for_named_properties([&](const FieldName& name, std::string_view spelling, uint32_t value) {
    const bool fits = given_.are_given()
                          ? std::ranges::count(given_.arrays, spelling) > 0
                          : name.names_location || spelling == "start" || spelling == "end";
    if (fits && heap_.shapes.of(value).is_array) parts_[value] = parts_in_array(value, name);
  });
}

void LocationFinder::find_wrappers() {
  for (int level = 0; level < wrapper_levels; ++level) {
    for (uint32_t node = 0; node < parts_.size(); ++node) {
      if (!parts_[node] && heap_.is_object(node) && !heap_.shapes.of(node).is_array &&
          points_to_a_location(node)) {
        parts_[node] = parts_in(node, false);
      }
    }
  }
}

/// Of the locations that only the node at this place in the preorder keeps alive.
LocationParts LocationFinder::parts_below(uint32_t place) const {
  const uint32_t extent = heap_.tree.extent[heap_.tree.preorder[place]];
  LocationParts parts;
  for (uint32_t at = 1; at < extent && extent <= largest_location; ++at) {
    parts += parts_[heap_.tree.preorder[place + at]];
  }
  return parts;
}

/// An object with further fields is a location if it has no kind, and most of its shape stand under
/// a name such as `loc`.
void LocationFinder::find_by_holders_names() {
  std::vector<uint64_t> named_by_shape(names_.size());
  for (uint32_t node = 0; node < parts_.size(); ++node) {
    if (is_named_as_location_[node]) ++named_by_shape[heap_.shapes.number_of(node)];
  }
  // From the leaves of the dominator tree, so that a location's parts are known before it.
  for (uint32_t place = parts_.size() - 1; place > 0; --place) {
    const uint32_t node = heap_.tree.preorder[place];
    const uint32_t shape = heap_.shapes.number_of(node);
    if (parts_[node] || !is_named_as_location_[node] || names_[shape].has_kind ||
        heap_.shapes.of(node).is_array ||
        2 * named_by_shape[shape] < heap_.shapes.of(node).objects) {
      continue;
    }
    const LocationParts own = parts_in(node, true);
    parts_[node] = own ? own : parts_below(place);
  }
}

LocationFinder::LocationFinder(const Heap& heap, const LocationShapes& given)
    : heap_(heap),
      given_(given),
      parts_(heap.snapshot.graph.size()),
      is_named_as_location_(parts_.size()) {
  for (const ObjectShape& shape : heap.shapes.all()) names_.push_back(names_of(shape));
  for_named_properties([&](const FieldName& name, std::string_view /*spelling*/, uint32_t value) {
    if (name.names_location || (!name.coordinates.is_empty() && !name.coordinates.is_vague)) {
      is_named_as_location_[value] = true;
    }
  });
  for (uint32_t node = 0; node < parts_.size(); ++node) {
    if (may_have_numbers(node) && !heap.shapes.of(node).is_array) {
      parts_[node] = parts_in(node, false);
    }
  }
  find_arrays();
  find_wrappers();
  find_by_holders_names();
  find_wrappers();
}

}  // namespace locbench
