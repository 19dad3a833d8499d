#include "harness/heap/location_rules.hpp"

#include <algorithm>

namespace locbench {
namespace {

/// `name` is the field's own, or `Type.field`.
bool is_field_named(const Type& type, const HeapField& field, std::string_view name) {
  if (field.name.empty() || !name.ends_with(field.name)) return false;
  name.remove_suffix(field.name.size());
  return name.empty() || (name.ends_with('.') && is_named(type, name.substr(0, name.size() - 1)));
}

/// Such as `nd_`, if most of its fields start with that, and it says nothing itself.
std::string_view prefix_of(const Type& type) {
  constexpr size_t longest = 4;
  if (type.fields.empty()) return "";
  const std::string_view middle = type.fields[type.fields.size() / 2].name;
  const std::string_view prefix = middle.substr(0, middle.find('_') + 1);
  const auto count = std::ranges::count_if(
      type.fields, [&](const HeapField& field) { return field.name.starts_with(prefix); });
  return prefix.size() <= longest && count >= 2 && 2 * count > std::ssize(type.fields) &&
                 FieldName(prefix).coordinates.is_empty()
             ? prefix
             : "";
}

/// A lone `isEnd` or `loopStart` may be anything.
bool is_further_offset(const FieldName& name, std::span<const FieldName> all) {
  if (name.of_part.is_empty()) return false;
  return name.names_offset_of_part || std::ranges::any_of(all, [&](const FieldName& other) {
           return other.part == name.part && !other.of_part.is_empty() &&
                  other.of_part.bits != name.of_part.bits;
         });
}

}  // namespace

LocationParts& LocationParts::operator+=(const LocationParts& other) {
  ends = std::min(2, ends + other.ends);
  has_lines |= other.has_lines;
  has_offsets |= other.has_offsets;
  has_file |= other.has_file;
  return *this;
}

LocationRules::LocationRules(const Type& type, const LocationShapes& given, NameReader& names) {
  const std::string_view prefix = prefix_of(type);
  Coordinates all;
  for (const HeapField& field : type.fields) {
    const size_t skipped = field.name.starts_with(prefix) ? prefix.size() : 0;
    FieldName& name = fields.emplace_back(
        names[field.is_base ? "" : std::string_view(field.name).substr(skipped)]);
    name.names_file |= std::ranges::count(given.extras, field.name) > 0;
    has_kind |= name.names_kind;
    has_file |= name.names_file;
  }
  for (FieldName& name : fields) {
    if (has_kind && !name.packed.is_empty()) name.coordinates = name.packed;
    all += name.coordinates;
  }
  for (const auto& wanted : given.numbers) {
    is_given_whole |= wanted.size() == 1 &&
                      (type.is_composite() || type.kind == Type::Kind::number) &&
                      is_named(type, wanted[0]);
    std::vector<uint32_t> places;
    for (const std::string& name : wanted) {
      const auto field = std::ranges::find_if(
          type.fields, [&](const HeapField& one) { return is_field_named(type, one, name); });
      if (field != type.fields.end()) places.push_back(field - type.fields.begin());
    }
    if (places.size() < wanted.size()) continue;
    for (const uint32_t place : places) {
      if (std::ranges::count(given_, place) == 0) given_.push_back(place);
    }
  }
  uint8_t token_ends = 0;
  for (uint32_t field = 0; field < fields.size(); ++field) {
    token_ends |= fields[field].token_end;
    if (!given.are_given() && is_further_offset(fields[field], fields))
      further_offsets.push_back(field);
  }
  may_span_tokens = token_ends == (Coordinates::start | Coordinates::end);
  may_have_numbers =
      given.are_given() ? !given_.empty() : all.is_location() || (has_kind && all.is_enough_alone);
  const auto parts = std::ranges::count(fields, false, &FieldName::names_file);
  may_be_location =
      !given_.empty() || (!has_kind && !fields.empty() && (may_have_numbers || parts <= 2));
}

LocationParts LocationRules::given_numbers(std::span<const Held> held,
                                           std::vector<uint32_t>& places) const {
  Coordinates all;
  for (const uint32_t field : given_) {
    if (!held[field].is_number && !held[field].is_open_end &&
        !(held[field].may_be_file && fields[field].names_file)) {
      return {};
    }
    all += fields[field].coordinates;
  }
  if (std::ranges::all_of(given_, [&](uint32_t field) { return held[field].is_open_end; }))
    return {};
  places.insert(places.end(), given_.begin(), given_.end());
  // With names that say nothing: two numbers are an item's offsets, or an object's position.
  const bool is_span = all.is_empty()
                           ? given_.size() > 3 || (given_.size() == 2 && fields.size() > 2)
                           : all.is_span();
  const bool has_lines = all.is_empty() ? (!is_span && given_.size() > 1) || given_.size() > 3
                                        : all.has(Coordinates::line);
  return {static_cast<uint8_t>(is_span ? 2 : 1), has_lines,
          !has_lines || all.has(Coordinates::offset)};
}

LocationParts LocationRules::own_numbers(std::span<const Held> held, bool is_vouched_for,
                                         std::vector<uint32_t>& places) const {
  if (!may_have_numbers) return {};
  if (!given_.empty()) return given_numbers(held, places);
  const size_t first = places.size();
  Coordinates all;
  for (uint32_t field = 0; field < fields.size(); ++field) {
    const Coordinates& own = fields[field].coordinates;
    if (own.is_empty() || own.has(Coordinates::length) || !held[field].is_number) continue;
    all += own;
    places.push_back(field);
  }
  // A parser that tracks only starts may still give its locations a field for the end.
  for (uint32_t field = 0; all.has(Coordinates::start) && field < fields.size(); ++field) {
    if (!held[field].is_open_end) continue;
    all += fields[field].coordinates;
    places.push_back(field);
  }
  // Beside an end, or without an offset, a length is that of something else.
  for (uint32_t field = 0; all.takes_length && !all.is_span() && field < fields.size(); ++field) {
    if (!fields[field].coordinates.has(Coordinates::length) || !held[field].is_number) continue;
    all += fields[field].coordinates;
    places.push_back(field);
  }
  if (!(all.is_location() && (!all.is_vague || has_kind || is_vouched_for)) &&
      !(has_kind && all.is_enough_alone)) {
    places.resize(first);
    return {};
  }
  return {static_cast<uint8_t>(all.is_span() ? 2 : 1), all.has(Coordinates::line),
          all.has(Coordinates::offset)};
}

LocationParts LocationRules::parts_in(std::span<const Held> held, bool is_vouched_for,
                                      bool whatever_else) const {
  static thread_local std::vector<uint32_t> places;
  places.clear();
  LocationParts parts = own_numbers(held, is_vouched_for, places);
  int locations = 0;
  for (uint32_t field = 0; field < held.size(); ++field) {
    if (held[field].location) {
      parts += held[field].location;
      ++locations;
    } else if (fields[field].names_file) {
      parts.has_file |= held[field].may_be_file;
    } else if (!whatever_else && std::ranges::count(places, field) == 0) {
      return {};
    }
  }
  // With more, it is a table of locations.
  return locations <= 2 || whatever_else || !places.empty() ? parts : LocationParts{};
}

}  // namespace locbench
