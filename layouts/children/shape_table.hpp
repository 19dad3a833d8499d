// The shapes of nodes, each stored once for all files. A shape is a node's list of child names,
// with which of them are required and which are present.
//
//   shape | name 16 | required 1 | present 1 | last 1 | ... one such slot a name
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "layouts/records.hpp"

namespace locbench {

class ShapeTable {
 public:
  /// A shape is known by the place of its first slot.
  static constexpr uint32_t id_width = 27;

  /// There is at least one child.
  uint32_t intern(std::span<const NamedChild> children) {
    uint64_t hash = 0;
    for (size_t i = 0; i < children.size(); ++i) {
      hash = (hash + slot_of(children, i) + 1) * 0x9E3779B97F4A7C15;
    }
    if (slots_.size() >> id_width != 0) refuse_input("the table of node shapes is full");
    // Two shapes with one hash take consecutive keys.
    for (;; ++hash) {
      const auto [entry, added] = ids_.try_emplace(hash, slots_.size());
      if (added) add(children);
      if (matches(entry->second, children)) return entry->second;
    }
  }

  /// How many present children stand before the first of this name, if that one is present.
  std::optional<uint32_t> rank_of(uint32_t shape, ChildName name) const {
    uint32_t rank = 0;
    for (const Slot* slot = &slots_[shape];; ++slot) {
      const bool is_present = (*slot & present) != 0;
      if (static_cast<ChildName>(*slot & name_bits) == name)
        return is_present ? std::optional(rank) : std::nullopt;
      if ((*slot & last) != 0) return std::nullopt;
      rank += is_present;
    }
  }

 private:
  using Slot = uint32_t;
  static constexpr Slot name_bits = 0xFFFF;
  static constexpr Slot required = 1 << 16;
  static constexpr Slot present = 1 << 17;
  static constexpr Slot last = 1 << 18;

  static Slot slot_of(std::span<const NamedChild> children, size_t i) {
    return raw(children[i].name) | (children[i].required ? required : 0) |
           (children[i].present() ? present : 0) | (i + 1 == children.size() ? last : 0);
  }

  void add(std::span<const NamedChild> children) {
    for (size_t i = 0; i < children.size(); ++i) slots_.push_back(slot_of(children, i));
  }

  /// A shorter shape differs at its last slot, so this never reads past one.
  bool matches(uint32_t shape, std::span<const NamedChild> children) const {
    for (size_t i = 0; i < children.size(); ++i) {
      if (slots_[shape + i] != slot_of(children, i)) return false;
    }
    return true;
  }

  std::vector<Slot> slots_;
  std::unordered_map<uint64_t, uint32_t> ids_;
};

}  // namespace locbench
