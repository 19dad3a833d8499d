// Where fields are slots, each object is judged by its values. location_types.cpp has the rest.
#include "harness/heap/location_finder.hpp"

#include <algorithm>
#include <cmath>

namespace locbench {
namespace {

/// A range holds positions, a location a range, and something may wrap that.
constexpr int wrapper_levels = 3;
/// The most nodes that an object may keep alive, and still be a location by its holder's name.
constexpr uint32_t largest_location = 64;

/// A number, unless its value is known to be a fraction or a time. Sentinels are larger still.
bool could_be_a_place(const Heap& heap, uint32_t value) {
  if (value == 0) return true;
  if (!heap.is_box(value)) return heap.is(value, Type::Kind::number);
  const double size = std::abs(heap.value_of(value).value_or(0));
  constexpr double largest_offset = 0x1p32;
  constexpr double least_sentinel = 9e15;
  return std::isnan(size) || size >= least_sentinel ||
         (size <= largest_offset && size == std::floor(size));
}

}  // namespace

void LocationFinder::read_held(uint32_t object, LocationFields& found) const {
  heap_.read(object, found.fields);
  found.held.clear();
  for (const uint32_t value : found.fields.values) {
    // A file is not `undefined` or `null`.
    found.held.push_back({parts_[value], could_be_a_place(heap_, value),
                          value == 0 || heap_.is_object(value) ||
                              heap_.is(value, Type::Kind::number) ||
                              heap_.is(value, Type::Kind::string)});
  }
}

void LocationFinder::add_numbers(TypeId type, bool is_vouched_for, LocationFields& found) const {
  found.flat.clear();
  found.flat_parts = rules_[type].own_numbers(found.held, is_vouched_for, found.flat);
  found.numbers = found.flat.size();
}

void LocationFinder::read_numbers(uint32_t object, LocationFields& found) const {
  read_held(object, found);
  add_numbers(heap_.node_types[object], is_named_as_location_[object], found);
}

bool LocationFinder::add_item_fields(TypeId type, LocationFields& found,
                                     const auto& may_be_file) const {
  found.pointers.clear();
  for (uint32_t field = 0; field < found.held.size(); ++field) {
    if (found.held[field].location) {
      found.pointers.push_back(field);
    } else if (found.flat_parts && rules_[type].fields[field].names_file &&
               found.held[field].may_be_file && may_be_file(field)) {
      if (std::ranges::count(found.flat, field) == 0) found.flat.push_back(field);
      found.flat_parts.has_file = true;
    }
  }
  return !found.flat.empty() || !found.pointers.empty();
}

bool LocationFinder::read_item(uint32_t object, LocationFields& found) const {
  const TypeId type = heap_.node_types[object];
  if (heap_.embeds() || !heap_.is_object(object) || parts_[object] ||
      (!rules_[type].may_have_numbers && !points_to_a_location(object))) {
    return false;
  }
  read_numbers(object, found);
  return add_item_fields(type, found, [&](uint32_t field) {
    const uint32_t value = found.fields.values[field];
    return value == 0 || heap_.is(value, Type::Kind::number) || is_shared(value);
  });
}

bool LocationFinder::read_item_type(TypeId type, LocationFields& found) const {
  if (!heap_.embeds() || type_parts_[type] || heap_.types[type].is_library) return false;
  found.held = held_in(type);
  add_numbers(type, false, found);
  return add_item_fields(type, found, [](uint32_t /*field*/) { return true; });
}

bool LocationFinder::points_to_a_location(uint32_t object) const {
  return std::ranges::any_of(heap_.graph.from(object),
                             [&](uint32_t target) { return static_cast<bool>(parts_[target]); });
}

LocationParts LocationFinder::parts_in(uint32_t object, bool whatever_else) {
  read_held(object, scratch_);
  return rules_[heap_.node_types[object]].parts_in(scratch_.held, is_named_as_location_[object],
                                                   whatever_else);
}

LocationParts LocationFinder::parts_in_array(uint32_t array, const FieldName& holder) const {
  if (!heap_.is_short_array(array)) return {};
  LocationParts positions;
  for (const uint32_t edge : heap_.edges(array)) {
    const uint32_t value = heap_.graph.targets[edge];
    if (heap_.links[edge] != Heap::Link::element || heap_.is(value, Type::Kind::number)) continue;
    if (parts_[value].ends != 1) return {};
    positions += parts_[value];
  }
  if (positions) return positions;
  // Under `start` or `end`, the numbers are a line and a column.
  const bool is_position =
      holder.coordinates.has(Coordinates::start) || holder.coordinates.has(Coordinates::end);
  return {static_cast<uint8_t>(is_position ? 1 : 2), is_position, !is_position};
}

/// Calls `visit` with the name, its spelling and the value of each field that holds an object and
/// whose name says something.
void LocationFinder::for_named_objects(const auto& visit) {
  const auto says_something = [](const FieldName& name) {
    return name.names_location || !name.coordinates.is_empty();
  };
  std::vector<bool> is_worth_reading;
  is_worth_reading.reserve(rules_.size());
  for (const LocationRules& rules : rules_) {
    is_worth_reading.push_back(std::ranges::any_of(rules.fields, says_something) ||
                               (!given_.arrays.empty() && !rules.fields.empty()));
  }
  for (uint32_t node = 0; node < parts_.size(); ++node) {
    const TypeId type = heap_.node_types[node];
    if (!is_worth_reading[type]) continue;
    heap_.read(node, scratch_.fields);
    for (uint32_t field = 0; field < scratch_.fields.values.size(); ++field) {
      const uint32_t value = scratch_.fields.values[field];
      if (!parts_[value] && heap_.is_object(value))
        visit(rules_[type].fields[field], heap_.types[type].fields[field].name, value);
    }
  }
}

void LocationFinder::find_arrays() {
  for_named_objects([&](const FieldName& name, std::string_view spelling, uint32_t value) {
    const bool fits = given_.are_given()
                          ? std::ranges::count(given_.arrays, spelling) > 0
                          : name.names_location || spelling == "start" || spelling == "end";
    if (fits && heap_.is(value, Type::Kind::array)) parts_[value] = parts_in_array(value, name);
  });
}

void LocationFinder::find_wrappers() {
  for (int level = 0; level < wrapper_levels; ++level) {
    for (uint32_t node = 0; node < parts_.size(); ++node) {
      if (!parts_[node] && heap_.is(node, Type::Kind::record) && points_to_a_location(node))
        parts_[node] = parts_in(node, false);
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

/// An object with further fields is a location if it has no kind, and most of its type stand under
/// a name such as `loc`.
void LocationFinder::find_by_holders_names() {
  std::vector<int64_t> majority(rules_.size());
  for (uint32_t node = 0; node < parts_.size(); ++node) {
    majority[heap_.node_types[node]] += is_named_as_location_[node] ? 1 : -1;
  }
  // From the leaves of the dominator tree, so that a location's parts are known before it.
  for (uint32_t place = parts_.size() - 1; place > 0; --place) {
    const uint32_t node = heap_.tree.preorder[place];
    const TypeId type = heap_.node_types[node];
    if (parts_[node] || !is_named_as_location_[node] || rules_[type].has_kind ||
        heap_.is(node, Type::Kind::array) || majority[type] < 0) {
      continue;
    }
    const LocationParts own = parts_in(node, true);
    parts_[node] = own ? own : parts_below(place);
  }
}

void LocationFinder::find_objects() {
  is_named_as_location_.resize(parts_.size());
  for_named_objects([&](const FieldName& name, std::string_view /*spelling*/, uint32_t value) {
    if (name.vouches()) is_named_as_location_[value] = true;
  });
  for (uint32_t node = 0; node < parts_.size(); ++node) {
    if (rules_[heap_.node_types[node]].may_have_numbers && heap_.is(node, Type::Kind::record))
      parts_[node] = parts_in(node, false);
  }
  find_arrays();
  find_wrappers();
  find_by_holders_names();
  find_wrappers();
}

LocationFinder::LocationFinder(const Heap& heap, const LocationShapes& given)
    : heap_(heap),
      given_(given),
      type_parts_(heap.types.size()),
      parts_(heap.graph.size()),
      references_(parts_.size()) {
  for (const Type& type : heap.types) rules_.emplace_back(type, given);
  for (uint32_t edge = 0; edge < heap.links.size(); ++edge) {
    uint8_t& count = references_[heap.graph.targets[edge]];
    if (heap.links[edge] == Heap::Link::field && count < shared_references) ++count;
  }
  heap.embeds() ? find_types() : find_objects();
}

}  // namespace locbench
