// The bytes of one object, field by field, as they are or as a change would leave them.
#pragma once

#include "harness/heap/what_if.hpp"

namespace locbench {

struct TypeBytes {
  struct Field {
    std::string name;
    int64_t offset = 0;
    int64_t bytes = 0;
    /// The change removes it, adds it, or changes its type.
    bool is_changed = false;
  };

  std::string name;
  /// With those of its bases. The bytes between them are padding.
  std::vector<Field> fields;
  int64_t bytes = 0;
  /// What the allocator spends on one, or 0 if they share their blocks.
  int64_t block_bytes = 0;
  /// Of an enum or a union: the variant whose fields these are.
  std::string largest_variant;
};

/// What a field of new data is called.
inline constexpr const char* new_field_name = "location";

struct ChangedType {
  TypeBytes before;
  TypeBytes after;
};

/// Of the types whose own fields the change concerns, the few with the most bytes in the heap.
std::vector<ChangedType> changed_types(const Heap& heap, const Change& change);

}  // namespace locbench
