// What a snapshot holds: bytes by class and by owner, and its locations. docs/heap.md has the
// rules.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/heap/snapshot.hpp"

namespace locbench {

struct Survey {
  struct Class {
    std::string name;
    int64_t objects = 0;
    int64_t bytes = 0;
    /// What its objects dominate, counted once where they dominate each other.
    int64_t retained = 0;
    /// Those of its objects that are part of a location.
    int64_t location_objects = 0;
    int64_t location_bytes = 0;
  };
  struct Owner {
    int depth = 0;
    /// The edge from the owner above, where there is one, and the class.
    std::string label;
    int64_t retained = 0;
  };

  int64_t objects = 0;
  int64_t bytes = 0;
  bool compressed = false;
  /// By their own bytes, the most first.
  std::vector<Class> classes;
  /// The top of the dominator tree, in preorder.
  std::vector<Owner> owners;
  int64_t location_objects = 0;
  int64_t location_bytes = 0;
  /// Properties of other objects that hold a location.
  int64_t holders = 0;
};

/// An object is a position if its properties are exactly those of one of the `shapes`.
Survey survey(const Snapshot& snapshot, const std::vector<std::vector<std::string>>& shapes);

}  // namespace locbench
