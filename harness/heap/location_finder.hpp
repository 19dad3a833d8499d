// Which objects and fields of a heap are locations. docs/heap.md has the rules.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/heap/field_names.hpp"
#include "harness/heap/heap.hpp"

namespace locbench {

/// What the user says of the program's locations.
struct LocationShapes {
  /// The numbers of a position or a span. With any of these or of `arrays`, names aren't guessed.
  std::vector<std::vector<std::string>> numbers;
  /// The properties that hold an array of offsets.
  std::vector<std::string> arrays;
  /// What else a location's objects may have.
  std::vector<std::string> extras;

  bool are_given() const { return !numbers.empty() || !arrays.empty(); }
};

/// What a location holds: an object with all that it leads to, or numbers on an item.
struct LocationParts {
  /// 1 for a position, 2 for a span, and 0 for what is no location.
  uint8_t ends : 2 = 0;
  bool has_lines : 1 = false;
  bool has_offsets : 1 = false;
  bool has_file : 1 = false;

  explicit operator bool() const { return ends > 0; }
  LocationParts& operator+=(const LocationParts& other);
};

class LocationFinder {
 public:
  LocationFinder(const Heap& heap, const LocationShapes& given);

  /// Nothing unless the node is a location's object.
  LocationParts parts_of(uint32_t node) const { return parts_[node]; }

  /// Appends the places of the object's own numbers that are a location.
  LocationParts own_numbers(uint32_t object, const Fields& fields,
                            std::vector<uint32_t>& places) const;

  /// Whether objects of its shape may have such numbers. It is quicker to ask.
  bool may_have_numbers(uint32_t object) const {
    return names_[heap_.shapes.number_of(object)].may_have_numbers;
  }

  bool points_to_a_location(uint32_t object) const;

  bool names_file(uint32_t object, uint32_t field) const {
    return names_[heap_.shapes.number_of(object)].fields[field].names_file;
  }

 private:
  struct ShapeNames {
    std::vector<FieldName> fields;
    bool has_kind = false;
    bool may_have_numbers = false;
    /// The fields that `--shape` names.
    std::vector<uint32_t> given;
  };

  ShapeNames names_of(const ObjectShape& shape) const;
  /// `whatever_else` lets it have fields that are no part of a location.
  LocationParts parts_in(uint32_t object, bool whatever_else);
  LocationParts parts_in_array(uint32_t array, const FieldName& holder) const;
  LocationParts parts_below(uint32_t place) const;
  void for_named_properties(const auto& visit) const;
  void find_arrays();
  void find_wrappers();
  void find_by_holders_names();

  const Heap& heap_;
  const LocationShapes& given_;
  std::vector<ShapeNames> names_;
  std::vector<LocationParts> parts_;
  /// By node: it stands under a name such as `loc` or `start`.
  std::vector<bool> is_named_as_location_;
  Fields fields_;
  std::vector<uint32_t> places_;
};

}  // namespace locbench
