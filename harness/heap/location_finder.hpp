// Which objects, embedded types and fields of a heap are locations.
#pragma once

#include "harness/heap/heap.hpp"
#include "harness/heap/location_rules.hpp"
#include "harness/heap/members.hpp"

namespace locbench {

/// The fields in which an item keeps its location. The item is no location itself.
struct LocationFields {
  /// Places among the `members_of` its type: its own numbers, with the field that names their file.
  std::vector<uint32_t> flat;
  LocationParts flat_parts;
  /// How many of `flat` are numbers. They come first.
  size_t numbers = 0;
  /// The offsets of its parts, such as `bodyStart`. A layout leaves them as they are.
  std::vector<uint32_t> further;
  /// Those that point to a location's object, or to a token that serves as one.
  std::vector<uint32_t> pointers;
  /// For each field.
  std::vector<Held> held;
  /// Only where fields are slots.
  FieldValues fields;
};

/// The items of one type that keep their locations in the same way, and have the same size. Only
/// where fields are slots.
struct ItemForm {
  TypeId type = 0;
  /// The first of them, and its fields.
  uint32_t example = 0;
  LocationFields found;
  int64_t items = 0;
};

class LocationFinder {
 public:
  LocationFinder(const Heap& heap, const LocationShapes& given);

  /// Nothing unless the node is a location's object.
  LocationParts parts_of(uint32_t node) const { return parts_[node]; }
  /// Nothing unless all values of this embedded type are locations.
  LocationParts parts_of_type(TypeId type) const { return type_parts_[type]; }

  /// The first is that of all nodes that are no items.
  std::span<const ItemForm> forms() const { return forms_; }
  /// A place in `forms`.
  uint32_t form_of(uint32_t node) const { return node_forms_.empty() ? 0 : node_forms_[node]; }

  /// Reuses the memory of `found`, and says whether the object is an item.
  bool read_item(uint32_t object, LocationFields& found) const;
  /// The same for all values of an embedded type.
  bool read_item_type(TypeId type, LocationFields& found) const;
  /// For a location's object: its own numbers.
  void read_numbers(uint32_t object, LocationFields& found) const;

  /// The type whose fields `rules` and `LocationFields` refer to. It has the members of anonymous
  /// structs and unions as its own.
  const Type& members_of(TypeId type) const;
  Declared declaration(TypeId type, uint32_t member) const;
  /// The inverse of `declaration`. Past the last member if the field is not one.
  uint32_t member_at(TypeId type, Declared field) const;
  int64_t bytes_of(TypeId type, std::span<const uint32_t> members) const;
  /// It is anonymous, and its members are judged as those of its holder.
  bool is_opened(TypeId type) const { return is_opened_[type]; }

  /// Its own numbers are only a line or a column, and its objects have a span of offsets in another
  /// class, above it or below. So both are one location.
  bool has_line_of_span(TypeId type) const { return has_line_of_span_[type]; }

  const LocationRules& rules(TypeId type) const { return rules_[type]; }
  /// So many fields point to it that it is its file's, and not one item's.
  bool is_shared(uint32_t node) const { return references_[node] == shared_references; }

 private:
  static constexpr uint8_t shared_references = 4;

  void read_held(uint32_t object, LocationFields& found) const;
  void add_numbers(TypeId type, bool is_vouched_for, LocationFields& found) const;
  /// `may_be_file` says it of a field that is named as one.
  bool add_item_fields(TypeId type, LocationFields& found, const auto& may_be_file) const;
  /// Itself, or in a base class.
  bool has_span_of_offsets(TypeId type, const LocationFields& found) const;
  bool add_tokens(TypeId type, LocationFields& found) const;
  bool points_to_a_location(uint32_t object) const;
  LocationParts parts_in(uint32_t object, bool whatever_else);
  LocationParts parts_in_array(uint32_t array, const FieldName& holder) const;
  LocationParts parts_below(uint32_t place) const;
  bool lacks_only_locations(uint32_t object);
  std::vector<std::pair<uint32_t, const FieldName*>> read_names();
  void find_wrappers(std::vector<uint32_t>& candidates);
  void find_by_holders_names();
  bool judge_item(uint32_t object, LocationFields& found) const;
  void find_items();
  void find_objects();

  Held held_in(TypeId type, const FieldName& name, bool is_in_location) const;
  std::vector<Held> held_in(TypeId type) const;
  LocationParts parts_in_type(TypeId type) const;
  void guess_given_types();
  void find_lines_of_spans();
  void find_types();

  const Heap& heap_;
  const LocationShapes& given_;
  /// Only of the types that are anonymous, or have a member that is.
  std::map<TypeId, OpenedType> members_;
  /// Of the types that `--shape` names: what the names of their fields say that they hold.
  std::map<TypeId, LocationParts> guessed_parts_;
  // By type.
  std::vector<bool> is_opened_;
  std::vector<bool> has_line_of_span_;
  std::vector<LocationRules> rules_;
  std::vector<LocationParts> type_parts_;
  std::vector<ItemForm> forms_{{}};
  // By node.
  std::vector<uint32_t> node_forms_;
  std::vector<LocationParts> parts_;
  std::vector<uint8_t> references_;
  /// By node, or by type where types are embedded: it stands under a name such as `loc` or `start`.
  std::vector<bool> is_named_as_location_;
  LocationFields scratch_;
};

}  // namespace locbench
