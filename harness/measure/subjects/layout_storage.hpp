// What the compiler knows of a span layout's types, for pricing them in another host than ours.
#pragma once

#include <cstdint>
#include <type_traits>

#include "layouts/contract.hpp"

namespace locbench {

/// What a layout embeds in a token, or in a node.
struct EmbeddedSize {
  uint32_t bytes = 0;
  uint32_t align = 1;
  /// The whole item in our host: in an array, and as an object.
  uint32_t in_array = 0;
  uint32_t as_object = 0;
};

enum class OffsetUnit : uint8_t { none, bytes, columns };

struct LayoutStorage {
  EmbeddedSize token;
  EmbeddedSize node;
  /// Of the offsets that it gives.
  OffsetUnit offsets = OffsetUnit::none;
  /// It can update a parse in place after a keystroke.
  bool edits = false;
};

template <class Embedded, class Items>
constexpr EmbeddedSize embedded_size() {
  return {std::is_empty_v<Embedded> ? 0 : uint32_t{sizeof(Embedded)}, alignof(Embedded),
          sizeof(typename Items::Value), sizeof(typename Items::Object)};
}

template <Buildable L>
constexpr LayoutStorage storage_of() {
  const OffsetUnit other = HasUnitOffsets<L> ? OffsetUnit::columns : OffsetUnit::none;
  return {embedded_size<typename L::Token, typename HostFile<L>::Tokens>(),
          embedded_size<typename L::Node, typename HostFile<L>::Nodes>(),
          HasOffsets<L> ? OffsetUnit::bytes : other, part::edit<L>};
}

}  // namespace locbench
