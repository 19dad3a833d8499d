// How V8 shares out the slots of a class: so many in each object, and the rest in a store.
#pragma once

#include "harness/heap/v8/snapshot.hpp"

namespace locbench {

/// The hidden class, the properties and the elements.
constexpr int64_t object_header_slots = 3;

/// Of `{}` and of what `Object.create` makes, however many fields they get.
constexpr int64_t empty_object_room = 4;

/// What all objects of one type have in common.
struct TypeSlots {
  int64_t objects = 0;
  /// The middle one, since the first is often V8's own template of a literal.
  uint32_t example = 0;
  /// The types that one constructor or one literal makes, and that differ only in what was added
  /// later. All their objects have the same room. 0 for dictionaries, arrays and what is no object.
  uint32_t family = 0;
  /// The slots for fields in the object itself.
  int64_t room = 0;
  /// The fields that take a slot, in the order in which they were added. A getter takes none.
  std::vector<uint32_t> data_fields;
  int64_t store_bytes = 0;
  bool has_prototype = true;
  /// It was made by `Object.create`, and so no constructor decides its room.
  bool is_created = false;
  /// It was made so, or as `{}`.
  bool has_fixed_room = false;

  int64_t used() const { return std::ssize(data_fields); }
  int64_t stored() const { return std::max<int64_t>(0, used() - room); }
};

struct ObjectSlots {
  explicit ObjectSlots(const Snapshot& heap);

  /// By type.
  std::vector<TypeSlots> types;
  /// The types of each family. The first is empty.
  std::vector<std::vector<TypeId>> families{{}};
};

/// What a property holds instead of a value, if it has a getter or a setter.
bool is_accessor(const Snapshot& heap, uint32_t value);

}  // namespace locbench
