// Where fields are slots, each object is judged by its values. location_types.cpp has the rest.
#include "harness/heap/location_finder.hpp"

#include <algorithm>
#include <cmath>
#include <map>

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
  const std::vector<FieldName>& names = rules_[heap_.node_types[object]].fields;
  found.held.resize(found.fields.values.size());
  for (uint32_t field = 0; field < found.held.size(); ++field) {
    const uint32_t value = found.fields.values[field];
    const FieldName& name = names[field];
    Held& held = found.held[field] = {parts_[value]};
    if (held.location && !name.names_file) continue;
    if (name.coordinates.is_empty() && name.of_part.is_empty() && !name.names_file &&
        !given_.are_given())
      continue;
    held.is_number = could_be_a_place(heap_, value);
    // A file is not `undefined` or `null`.
    held.may_be_file = value == 0 || heap_.is_object(value) ||
                       heap_.is(value, Type::Kind::number) || heap_.is(value, Type::Kind::string);
    held.is_open_end = !held.may_be_file && name.coordinates.has(Coordinates::end) &&
                       name.packed.is_empty() && !name.coordinates.is_vague && heap_.is_null(value);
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
  found.further.clear();
  for (const uint32_t field : rules_[type].further_offsets) {
    if (found.held[field].is_number && has_span_of_offsets(type, found))
      found.further.push_back(field);
  }
  return !found.flat.empty() || !found.pointers.empty() || !found.further.empty();
}

bool LocationFinder::has_span_of_offsets(TypeId type, const LocationFields& found) const {
  if (found.flat_parts.ends == 2 && found.flat_parts.has_offsets) return true;
  return std::ranges::any_of(heap_.types[type].fields, [&](const HeapField& field) {
    if (!field.is_base) return false;
    LocationFields of_base;
    read_item_type(field.type, of_base);
    return has_span_of_offsets(field.type, of_base);
  });
}

/// For an object with no other location. Beside one, `start` and `end` may be children, as those
/// of a slice are.
bool LocationFinder::add_tokens(TypeId type, LocationFields& found) const {
  static thread_local LocationFields token;
  for (uint32_t field = 0; rules_[type].may_span_tokens && field < found.held.size(); ++field) {
    const uint32_t value = found.fields.values[field];
    if (rules_[type].fields[field].token_end == 0 ||
        !rules_[heap_.node_types[value]].may_have_numbers)
      continue;
    read_numbers(value, token);
    if (!token.flat_parts) continue;
    found.held[field].location = token.flat_parts;
    found.held[field].location.ends = 1;
    found.pointers.push_back(field);
  }
  return !found.pointers.empty();
}

bool LocationFinder::read_item(uint32_t object, LocationFields& found) const {
  if (form_of(object) == 0) return false;
  const LocationFields& form = forms_[node_forms_[object]].found;
  found.flat = form.flat;
  found.flat_parts = form.flat_parts;
  found.numbers = form.numbers;
  found.further = form.further;
  found.pointers = form.pointers;
  found.held = form.held;
  heap_.read(object, found.fields);
  return true;
}

bool LocationFinder::judge_item(uint32_t object, LocationFields& found) const {
  const TypeId type = heap_.node_types[object];
  if (rules_[type].fields.empty() || parts_[object] ||
      (!rules_[type].may_have_numbers && !rules_[type].may_span_tokens &&
       !points_to_a_location(object))) {
    return false;
  }
  read_numbers(object, found);
  const auto may_be_file = [&](uint32_t field) {
    const uint32_t value = found.fields.values[field];
    return value == 0 || heap_.is(value, Type::Kind::number) || is_shared(value);
  };
  return add_item_fields(type, found, may_be_file) || add_tokens(type, found);
}

bool LocationFinder::read_item_type(TypeId type, LocationFields& found) const {
  if (!heap_.embeds() || type_parts_[type] || heap_.types[type].is_library || is_opened_[type])
    return false;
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

/// Marks the objects that stand under a name such as `loc`. Gives the arrays that may be locations,
/// each with the name of its field.
std::vector<std::pair<uint32_t, const FieldName*>> LocationFinder::read_names() {
  struct Named {
    uint32_t field;
    bool may_hold_array;
  };
  std::vector<std::vector<Named>> named(rules_.size());
  for (TypeId type = 0; type < rules_.size(); ++type) {
    for (uint32_t field = 0; field < rules_[type].fields.size(); ++field) {
      const FieldName& name = rules_[type].fields[field];
      const std::string_view spelling = heap_.types[type].fields[field].name;
      const bool fits = given_.are_given()
                            ? std::ranges::count(given_.arrays, spelling) > 0
                            : name.names_location || spelling == "start" || spelling == "end";
      // A line or a column is never an object.
      const bool is_coordinate =
          name.coordinates.has(Coordinates::line) || name.coordinates.has(Coordinates::column);
      if (fits || (name.vouches() && !is_coordinate)) named[type].push_back({field, fits});
    }
  }
  std::vector<std::pair<uint32_t, const FieldName*>> arrays;
  is_named_as_location_.resize(parts_.size());
  for (uint32_t node = 0; node < parts_.size(); ++node) {
    const TypeId type = heap_.node_types[node];
    if (named[type].empty()) continue;
    heap_.read(node, scratch_.fields);
    for (const auto [field, may_hold_array] : named[type]) {
      const uint32_t value = scratch_.fields.values[field];
      const FieldName& name = rules_[type].fields[field];
      if (name.vouches() && heap_.is_object(value)) is_named_as_location_[value] = true;
      if (may_hold_array && heap_.is(value, Type::Kind::array)) arrays.emplace_back(value, &name);
    }
  }
  return arrays;
}

/// Of the object that `parts_in` has just refused: it may be a location once what it holds is one.
bool LocationFinder::lacks_only_locations(uint32_t object) {
  const std::vector<FieldName>& names = rules_[heap_.node_types[object]].fields;
  for (uint32_t field = 0; field < names.size(); ++field) {
    const Held& held = scratch_.held[field];
    if (!held.is_number && !held.is_open_end && !names[field].names_file &&
        !heap_.is_object(scratch_.fields.values[field])) {
      return false;
    }
  }
  return true;
}

/// Leaves the candidates that may still turn out to be locations.
void LocationFinder::find_wrappers(std::vector<uint32_t>& candidates) {
  bool found_any = true;
  for (int level = 0; found_any && level < wrapper_levels; ++level) {
    found_any = false;
    std::erase_if(candidates, [&](uint32_t node) {
      if (parts_[node]) return true;
      if (!points_to_a_location(node)) return false;
      parts_[node] = parts_in(node, false);
      found_any |= static_cast<bool>(parts_[node]);
      return parts_[node] || !lacks_only_locations(node);
    });
  }
}

/// Of the locations that only the node at this place in the preorder keeps alive.
LocationParts LocationFinder::parts_below(uint32_t place) const {
  const DominatorTree& tree = heap_.tree();
  const uint32_t extent = tree.extent[tree.preorder[place]];
  LocationParts parts;
  for (uint32_t at = 1; at < extent && extent <= largest_location; ++at) {
    parts += parts_[tree.preorder[place + at]];
  }
  return parts;
}

/// An object with further fields is a location if it has no kind, and most of its type stand under
/// a name such as `loc`. If most of a type are locations for that reason, so are the others.
void LocationFinder::find_by_holders_names() {
  std::vector<int64_t> objects(rules_.size());
  std::vector<int64_t> named(rules_.size());
  std::vector<uint8_t> is_candidate(rules_.size());
  for (uint32_t node = 0; node < parts_.size(); ++node) {
    const TypeId type = heap_.node_types[node];
    ++objects[type];
    if (!is_named_as_location_[node]) continue;
    ++named[type];
    if (!parts_[node]) is_candidate[type] = 1;
  }
  for (TypeId type = 0; type < rules_.size(); ++type) {
    if (2 * named[type] < objects[type] || rules_[type].has_kind ||
        heap_.types[type].kind == Type::Kind::array) {
      is_candidate[type] = 0;
    }
  }
  const DominatorTree& tree = heap_.tree();
  std::vector<uint32_t> places;
  for (uint32_t place = 1; place < parts_.size(); ++place) {
    const uint32_t node = tree.preorder[place];
    if (is_candidate[heap_.node_types[node]] != 0 && !parts_[node]) places.push_back(place);
  }
  std::vector<int64_t> found(rules_.size());
  std::vector<LocationParts> usual(rules_.size());
  // From the leaves of the dominator tree, so that a location's parts are known before it.
  for (const uint32_t place : places | std::views::reverse) {
    const uint32_t node = tree.preorder[place];
    if (!is_named_as_location_[node]) continue;
    const LocationParts own = parts_in(node, true);
    parts_[node] = own ? own : parts_below(place);
    if (!parts_[node]) continue;
    ++found[heap_.node_types[node]];
    usual[heap_.node_types[node]] = parts_[node];
  }
  for (const uint32_t place : places) {
    const uint32_t node = tree.preorder[place];
    const TypeId type = heap_.node_types[node];
    if (!parts_[node] && 2 * found[type] > objects[type]) parts_[node] = usual[type];
  }
}

void LocationFinder::find_items() {
  std::map<std::vector<int64_t>, uint32_t> by_key;
  // By type, the form of its last item: the next mostly has the same.
  std::vector<decltype(by_key)::const_pointer> last(rules_.size());
  std::vector<int64_t> key;
  for (uint32_t node = 0; node < parts_.size(); ++node) {
    if (!judge_item(node, scratch_)) continue;
    const TypeId type = heap_.node_types[node];
    const uint32_t store = scratch_.fields.store;
    key = {type, store != 0 ? heap_.bytes_of(store) : 0, std::ssize(scratch_.flat),
           scratch_.flat_parts.ends, std::ssize(scratch_.further)};
    key.insert(key.end(), scratch_.flat.begin(), scratch_.flat.end());
    key.insert(key.end(), scratch_.further.begin(), scratch_.further.end());
    for (const uint32_t field : scratch_.pointers) {
      const LocationParts parts = scratch_.held[field].location;
      key.insert(key.end(), {field, parts.ends, parts.has_lines, parts.has_offsets, parts.has_file,
                             heap_.is(scratch_.fields.values[field], Type::Kind::array)});
    }
    if (last[type] == nullptr || last[type]->first != key) {
      const auto [known, fresh] = by_key.try_emplace(key, forms_.size());
      if (fresh) forms_.push_back({type, node, scratch_});
      last[type] = &*known;
    }
    node_forms_[node] = last[type]->second;
    ++forms_[last[type]->second].items;
  }
}

void LocationFinder::find_objects() {
  const auto arrays = read_names();
  std::vector<uint32_t> candidates;
  for (uint32_t node = 0; node < parts_.size(); ++node) {
    const LocationRules& rules = rules_[heap_.node_types[node]];
    if (rules.is_given_whole) {
      parts_[node] = {2, false, true, rules.has_file};
      continue;
    }
    if (!rules.may_be_location || !heap_.is(node, Type::Kind::record)) continue;
    if (rules.may_have_numbers) parts_[node] = parts_in(node, false);
    if (!parts_[node] && (!rules.may_have_numbers || lacks_only_locations(node)))
      candidates.push_back(node);
  }
  for (const auto& [array, name] : arrays) {
    if (!parts_[array]) parts_[array] = parts_in_array(array, *name);
  }
  find_wrappers(candidates);
  find_by_holders_names();
  find_wrappers(candidates);
  find_items();
}

const Type& LocationFinder::members_of(TypeId type) const {
  const auto own = members_.find(type);
  return own != members_.end() ? own->second.type : heap_.types[type];
}

Declared LocationFinder::declaration(TypeId type, uint32_t member) const {
  const auto own = members_.find(type);
  return own != members_.end() ? own->second.declared[member] : Declared(type, member);
}

uint32_t LocationFinder::member_at(TypeId type, Declared field) const {
  const auto own = members_.find(type);
  if (own == members_.end()) return field.second;
  return std::ranges::find(own->second.declared, field) - own->second.declared.begin();
}

int64_t LocationFinder::bytes_of(TypeId type, std::span<const uint32_t> members) const {
  if (const auto own = members_.find(type); own != members_.end() && !own->second.opened.empty())
    return own->second.bytes_of(heap_.types, members);
  int64_t bytes = 0;
  for (const uint32_t member : members) bytes += heap_.bytes_of(heap_.types[type].fields[member]);
  return bytes;
}

LocationFinder::LocationFinder(const Heap& heap, const LocationShapes& given)
    : heap_(heap),
      given_(given),
      is_opened_(heap.types.size()),
      has_line_of_span_(heap.types.size()),
      type_parts_(heap.types.size()),
      node_forms_(heap.embeds() ? 0 : heap.graph.size()),
      parts_(heap.graph.size()),
      references_(parts_.size()) {
  const auto has_no_name = [&](const HeapField& field) {
    return is_anonymous(heap.types[field.type]);
  };
  NameReader names;
  rules_.reserve(heap.types.size());
  for (TypeId id = 0; id < heap.types.size(); ++id) {
    const Type& type = heap.types[id];
    if (heap.embeds() && (is_anonymous(type) || std::ranges::any_of(type.fields, has_no_name))) {
      const OpenedType& own = members_.try_emplace(id, heap.types, id, given).first->second;
      for (const TypeId inner : own.opened) is_opened_[inner] = true;
    }
    rules_.emplace_back(members_of(id), given, names);
  }
  for (uint32_t edge = 0; edge < heap.links.size(); ++edge) {
    if (heap.links[edge] != Heap::Link::field) continue;
    uint8_t& count = references_[heap.graph.targets[edge]];
    if (count < shared_references) ++count;
  }
  heap.embeds() ? find_types() : find_objects();
}

}  // namespace locbench
