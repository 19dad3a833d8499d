// Which fields of one type or object are a location, by their names and by what they hold.
// docs/heap.md has the rules.
#pragma once

#include <span>

#include "harness/heap/field_names.hpp"
#include "harness/heap/types.hpp"

namespace locbench {

/// What the user says of the program's locations.
struct LocationShapes {
  /// The numbers of a position or a span, or a type's name alone. With any of these or of `arrays`,
  /// names aren't guessed.
  std::vector<std::vector<std::string>> numbers;
  /// The fields that hold an array of offsets.
  std::vector<std::string> arrays;
  /// What else a location's objects may have.
  std::vector<std::string> extras;

  bool are_given() const { return !numbers.empty() || !arrays.empty(); }
};

/// What a location holds: a value with all that it leads to, or numbers on an item.
struct LocationParts {
  /// 1 for a position, 2 for a span, and 0 for what is no location.
  uint8_t ends : 2 = 0;
  bool has_lines : 1 = false;
  bool has_offsets : 1 = false;
  bool has_file : 1 = false;

  explicit operator bool() const { return ends > 0; }
  LocationParts& operator+=(const LocationParts& other);
};

/// What a field holds, by its value or by its declared type.
struct Held {
  LocationParts location;
  /// It could be a line, a column or an offset.
  bool is_number = false;
  /// It could be a file's name, number or record.
  bool may_be_file = false;
  /// It is named as an end, and holds no value.
  bool is_open_end = false;
};

class LocationRules {
 public:
  LocationRules(const Type& type, const LocationShapes& given, NameReader& names);

  /// Appends the places of its own numbers that are a location. `held` has an entry for each field.
  /// `is_vouched_for` if a name above it says that it is a location.
  LocationParts own_numbers(std::span<const Held> held, bool is_vouched_for,
                            std::vector<uint32_t>& places) const;

  /// Nothing unless it is a location itself. `whatever_else` lets it have other fields too.
  LocationParts parts_in(std::span<const Held> held, bool is_vouched_for, bool whatever_else) const;

  std::vector<FieldName> fields;
  /// Such as `bodyStart` and `bodyEnd`. They count only on an item that has a span of offsets.
  std::vector<uint32_t> further_offsets;
  /// It has a field for a first token, and one for a last.
  bool may_span_tokens = false;
  bool has_kind = false;
  /// `--shape` names the type itself.
  bool is_given_whole = false;
  /// If not, `own_numbers` gives nothing. It is quicker to ask.
  bool may_have_numbers = false;
  /// If not, `parts_in` gives nothing unless `whatever_else` is set.
  bool may_be_location = false;
  bool has_file = false;

 private:
  LocationParts given_numbers(std::span<const Held> held, std::vector<uint32_t>& places) const;

  /// The fields that `--shape` names.
  std::vector<uint32_t> given_;
};

}  // namespace locbench
