// Where types are embedded, each type is judged once, by the types of its fields.
#include <algorithm>

#include "harness/heap/location_finder.hpp"

namespace locbench {
namespace {

/// A larger type is no location, whatever its name.
constexpr uint64_t largest_location_type = 160;
/// A location may wrap an enum of structs of positions, and so on.
constexpr int nesting_levels = 6;

/// Also one in a type of its own, such as `struct Line(u32)`.
bool is_number(const Heap& heap, const Type& type) {
  return type.kind == Type::Kind::record && type.fields.size() == 1
             ? is_number(heap, heap.types[type.fields[0].type])
             : type.kind == Type::Kind::number;
}

/// A pointer, or the library's iterator around one.
bool points_into_text(const Heap& heap, const Type& type) {
  if (type.is_library && type.fields.size() == 1 &&
      base_name(type.name).find("iter") != std::string_view::npos)
    return points_into_text(heap, heap.types[type.fields[0].type]);
  return type.kind == Type::Kind::pointer && heap.types[type.element].kind == Type::Kind::character;
}

bool has_vptr(const Heap& heap, const Type& type) {
  return !type.fields.empty() &&
         (type.fields[0].name.starts_with("_vptr") ||
          (type.fields[0].is_base && has_vptr(heap, heap.types[type.fields[0].type])));
}

}  // namespace

/// A pointer into the text stands for an offset, but only beside other signs of a location.
Held LocationFinder::held_in(TypeId id, const FieldName& name, bool is_in_location) const {
  using enum Type::Kind;
  const Type& type = heap_.types[id];
  const bool is_pointer = type.kind != array && type.element != 0;
  return {type_parts_[is_pointer ? type.element : id],
          is_number(heap_, type) || (is_in_location && !name.coordinates.has(Coordinates::line) &&
                                     points_into_text(heap_, type)),
          type.kind != boolean && type.kind != enumeration};
}

std::vector<Held> LocationFinder::held_in(TypeId id) const {
  const Type& type = members_of(id);
  const LocationRules& rules = rules_[id];
  const TypeName name(base_name(heap_.types[id].name));
  const bool is_in_location =
      rules.has_kind || given_.are_given() || name.is_plain_evidence ||
      (name.names_location && std::ranges::any_of(rules.fields, &FieldName::names_file));
  // With no other sign, numbers beside a pointer to bytes are a buffer's.
  const bool is_buffer =
      !is_in_location && !name.names_location && !has_vptr(heap_, type) &&
      std::ranges::none_of(
          rules.fields,
          [](const FieldName& one) { return one.coordinates.has(Coordinates::line); }) &&
      std::ranges::none_of(type.fields,
                           [&](const HeapField& one) {
                             return one.is_base ||
                                    heap_.types[one.type].kind == Type::Kind::enumeration;
                           }) &&
      std::ranges::any_of(type.fields, [&](const HeapField& one) {
        return points_into_text(heap_, heap_.types[one.type]) && FieldName(one.name).names_bytes;
      });
  std::vector<Held> held;
  for (uint32_t field = 0; field < type.fields.size(); ++field) {
    held.push_back(held_in(type.fields[field].type, rules.fields[field], is_in_location));
    // A number that is a location by its type counts as that, and not twice.
    held.back().is_number &= !held.back().location && !is_buffer;
  }
  return held;
}

LocationParts LocationFinder::parts_in_type(TypeId id) const {
  using enum Type::Kind;
  // A program can't name such a type, and so can change only its members.
  if (is_anonymous(heap_.types[id])) return {};
  const Type& type = members_of(id);
  const LocationRules& rules = rules_[id];
  TypeName name(base_name(type.name));
  for (const std::string& alias : type.aliases) {
    if (!name.names_location && !type.is_library) name = TypeName(base_name(alias));
  }
  const bool is_given = rules.is_given_whole;
  if (given_.are_given()) name.names_location = name.is_plain_evidence = is_given;
  const LocationParts handle{static_cast<uint8_t>(name.names_span ? 2 : 1), false, true, true};
  if (type.kind == number)
    return name.is_plain_evidence && !type.is_library ? handle : LocationParts{};
  if (!is_given && (type.kind == array || !type.is_composite() || type.element != 0 ||
                    type.bytes > largest_location_type || type.bytes == 0 ||
                    (type.is_library && !is_named_as_location_[id]))) {
    return {};
  }
  const std::vector<Held> held = held_in(id);
  if (type.kind != record && !is_given) {
    // Its cases are forms of one location.
    LocationParts parts;
    for (const HeapField& one : type.fields) {
      for (const Held& inner : held_in(one.type)) parts += inner.location;
    }
    if (parts) parts.ends = handle.ends;
    return name.is_plain_evidence && !type.is_library ? parts : LocationParts{};
  }
  const bool is_vouched_for = name.names_location || is_named_as_location_[id];
  const auto locations =
      std::ranges::count_if(held, [](const Held& one) { return one.location.ends > 0; });
  const auto spans =
      std::ranges::count_if(held, [](const Held& one) { return one.location.ends == 2; });
  // Two positions make a span. Any other type that only holds a location is a token or a node.
  const bool is_pair =
      locations == 2 && spans == 0 && std::ranges::any_of(rules.fields, [](const FieldName& field) {
        return field.coordinates.has(Coordinates::end);
      });
  if (const LocationParts parts = rules.parts_in(held, is_vouched_for, false);
      parts && (locations == 0 || is_pair || name.names_location)) {
    return parts;
  }
  const auto is_small = [&](const HeapField& field) {
    const Type& own = heap_.types[field.type];
    return field.is_base || type_parts_[field.type] || !own.is_composite() || own.is_library ||
           own.element != 0;
  };
  if (!is_given && (!name.names_location || type.is_library || rules.has_kind ||
                    (spans > 0 && (!name.is_plain_evidence || has_vptr(heap_, type))) ||
                    !std::ranges::all_of(type.fields, is_small))) {
    return {};
  }
  if (const LocationParts parts = rules.parts_in(held, true, true)) return parts;
  if (const auto guess = guessed_parts_.find(id); guess != guessed_parts_.end())
    return guess->second;
  // Numbers whose names say nothing, such as `raw` or `id`.
  const bool is_handle = name.is_plain_evidence && !held.empty() && type.bytes <= 16 &&
                         std::ranges::all_of(held, &Held::is_number);
  return is_handle || is_given ? handle : LocationParts{};
}

/// A type's name in `--shape` doesn't say whether it has lines, or an end.
void LocationFinder::guess_given_types() {
  if (std::ranges::none_of(rules_, &LocationRules::is_given_whole)) return;
  const LocationShapes none{.extras = given_.extras};
  const LocationFinder guess(heap_, none);
  LocationFields found;
  for (TypeId type = 1; type < rules_.size(); ++type) {
    if (!rules_[type].is_given_whole) continue;
    LocationParts parts = guess.parts_of_type(type);
    if (guess.read_item_type(type, found)) {
      parts = found.flat_parts;
      for (const uint32_t field : found.pointers) parts += found.held[field].location;
    }
    if (parts) guessed_parts_[type] = parts;
  }
}

void LocationFinder::find_lines_of_spans() {
  const std::vector<Place>& places = heap_.places;
  // By type: its values, and those of them in an object that has a span.
  std::map<TypeId, std::pair<uint64_t, uint64_t>> counts;
  LocationFields found;
  for (uint32_t at = 1; at < places.size(); ++at) {
    if (places[at].count == 0 || !rules_[places[at].type].may_have_numbers ||
        !read_item_type(places[at].type, found) || found.flat_parts.ends != 1 ||
        found.flat_parts.has_offsets)
      continue;
    const auto is_base = [&](const Place& place) {
      const std::vector<HeapField>& fields = heap_.types[places[place.parent].type].fields;
      return place.field < fields.size() && fields[place.field].is_base;
    };
    uint32_t whole = at;
    while (is_base(places[whole])) whole = places[whole].parent;
    found = {};
    read_item_type(places[whole].type, found);
    auto& [all, with_span] = counts[places[at].type];
    all += places[at].count;
    with_span += has_span_of_offsets(places[whole].type, found) ? places[at].count : 0;
  }
  for (const auto& [type, count] : counts)
    has_line_of_span_[type] = 10 * count.second >= 9 * count.first;
}

void LocationFinder::find_types() {
  guess_given_types();
  is_named_as_location_.resize(heap_.types.size());
  std::vector<int64_t> majority(heap_.types.size());
  for (const Place& place : heap_.places) {
    const TypeId holder = heap_.places[place.parent].type;
    const std::vector<FieldName>& names = rules_[holder].fields;
    const uint32_t member = member_at(holder, {holder, place.field});
    const bool is_named = member < names.size() && names[member].vouches();
    majority[place.type] += static_cast<int64_t>(place.count) * (is_named ? 1 : -1);
    // What it points to is an object of its own, and as such has counted against its type.
    if (is_named && heap_.pointers_own && heap_.types[place.type].kind == Type::Kind::pointer)
      majority[heap_.types[place.type].element] += 2 * static_cast<int64_t>(place.count);
  }
  for (TypeId type = 1; type < majority.size(); ++type)
    is_named_as_location_[type] = majority[type] > 0;
  for (int level = 0, is_settled = 0; level < nesting_levels && is_settled == 0; ++level) {
    is_settled = 1;
    for (TypeId type = 1; type < type_parts_.size(); ++type) {
      const LocationParts parts = parts_in_type(type);
      if (parts.ends != type_parts_[type].ends) is_settled = 0;
      type_parts_[type] = parts;
    }
  }
  find_lines_of_spans();
  for (uint32_t node = 0; node < parts_.size(); ++node) {
    const Type& type = heap_.type_of(node);
    parts_[node] =
        type_parts_[type.kind == Type::Kind::array ? type.element : heap_.node_types[node]];
  }
}

}  // namespace locbench
