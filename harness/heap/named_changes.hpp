// The changes that a user names with `--without` and `--replace`.
#pragma once

#include <span>

#include "harness/heap/members.hpp"
#include "harness/heap/what_if.hpp"

namespace locbench {

/// `WHAT=BYTES[:ALIGN]`.
struct Replacement {
  /// Throws InputError.
  explicit Replacement(const std::string& argument);

  std::string spelling;
  /// A type's name, fields with `+` between them, or both with a dot between them.
  std::string what;
  PlainData data;
};

struct NamedSaving {
  int64_t gone_bytes = 0;
  int64_t shrunk_bytes = 0;
  /// What each new number takes on V8, however small it is. Otherwise 0.
  int64_t number_bytes = 0;
  /// The names that fit nothing in the heap.
  std::vector<std::string> unknown;
  /// The types that were changed, where a name fits several or is another's for them.
  std::vector<std::string> types;
  std::vector<StillHeld> still_held;
};

/// A name is a field's or a variable's, or `Type.field`.
NamedSaving saving_without(const Heap& heap, std::span<const std::string> names);

/// Of all the replacements together. Throws InputError for a name that fits nothing.
NamedSaving saving_with(const Heap& heap, std::span<const Replacement> replacements);

/// The fields go, and the data goes to the type that declares the first of them.
void swap_fields(Change& change, const std::vector<Declared>& fields, PlainData data);

}  // namespace locbench
