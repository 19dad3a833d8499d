// The members of an anonymous struct or union, which C and C++ count as those of its holder.
#pragma once

#include <span>
#include <utility>

#include "harness/heap/location_rules.hpp"

namespace locbench {

/// A field, and the type that declares it.
using Declared = std::pair<TypeId, uint32_t>;

/// It is the type of a member that has no name.
bool is_anonymous(const Type& type);

/// As the program would write it before a member's name. For an anonymous type, its holder's.
std::string written_name(const Type& type);

/// Appends the names of its fields, with those of all its anonymous members.
void add_member_names(std::span<const Type> types, const Type& type,
                      std::vector<std::string_view>& names);

/// A type as the finder of locations sees it.
struct OpenedType {
  OpenedType(std::span<const Type> types, TypeId id, const LocationShapes& given);

  /// Overlapping members of a union count once.
  int64_t bytes_of(std::span<const Type> types, std::span<const uint32_t> fields) const;

  /// Each of `opened` is replaced by its fields, at their offsets in the whole.
  Type type;
  /// For each field of `type`.
  std::vector<Declared> declared;
  /// The anonymous types whose members count as its own.
  std::vector<TypeId> opened;
};

}  // namespace locbench
