// The properties of a snapshot's objects, and where V8 stores them. A snapshot may have no edge for
// a property that holds a number, so names are read from the hidden class or the dictionary.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/heap/snapshot.hpp"

namespace locbench {

/// What the objects of one hidden class share, or dictionaries with the same keys.
struct ObjectShape {
  /// The constructor's name, or for a plain object its properties in braces.
  std::string label;
  /// In the order of their slots.
  std::vector<std::string> fields;
  /// Places in `fields`, in the order of the names.
  std::vector<uint32_t> by_name;
  bool is_dictionary = false;
  bool is_array = false;
  uint64_t objects = 0;

  std::optional<uint32_t> find(std::string_view name) const;
};

/// One object's properties.
struct Fields {
  /// For each of its shape's fields. 0 for a number that has no edge.
  std::vector<uint32_t> values;
  /// The array or the dictionary that has the fields which are not in the object, or 0.
  uint32_t store = 0;
  /// The fields before this place are in the object itself.
  uint32_t first_in_store = 0;
  /// Numbers that are boxed, in fields that the snapshot doesn't name.
  std::vector<uint32_t> unnamed_boxes;
};

class ObjectShapes {
 public:
  explicit ObjectShapes(const Snapshot& snapshot);

  /// The bytes of a field: 4 under pointer compression, and else 8.
  int64_t slot_bytes() const { return slot_bytes_; }

  /// By the shape's number. The first stands for all that is no JavaScript object.
  const std::vector<ObjectShape>& all() const { return shapes_; }
  uint32_t number_of(uint32_t node) const { return numbers_[node]; }
  const ObjectShape& of(uint32_t node) const { return shapes_[numbers_[node]]; }

  /// Reuses the memory of `fields`.
  void read(uint32_t object, Fields& fields) const;

  /// The bytes of an overflow array, or of a dictionary, with so many fields.
  int64_t store_bytes(bool is_dictionary, int64_t fields) const;

 private:
  const Snapshot& snapshot_;
  int64_t slot_bytes_ = 8;
  std::vector<ObjectShape> shapes_{{}};
  std::vector<uint32_t> numbers_;
};

}  // namespace locbench
