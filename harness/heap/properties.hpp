// The names of an object's properties. A snapshot has no edge for one that holds a small integer,
// so they are read from the object's hidden class too.
#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "harness/heap/snapshot.hpp"

namespace locbench {

/// In ascending order.
using PropertyNames = std::vector<std::string_view>;

class Properties {
 public:
  explicit Properties(const Snapshot& snapshot) : snapshot_(snapshot) {}

  /// Valid until the next call.
  const PropertyNames& of(uint32_t object);

 private:
  /// 0, which is the root, if it has no such edge.
  uint32_t follow(uint32_t node, std::string_view internal) const;
  PropertyNames described_by(uint32_t map) const;

  const Snapshot& snapshot_;
  std::unordered_map<uint32_t, PropertyNames> by_map_;
  PropertyNames names_;
};

}  // namespace locbench
