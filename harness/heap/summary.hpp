// A heap's bytes by class and by owner.
#pragma once

#include "harness/heap/holdings.hpp"

namespace locbench {

struct HeapSummary {
  struct Class {
    std::string name;
    int64_t objects = 0;
    int64_t bytes = 0;
    /// What its objects dominate, counted once where they dominate each other.
    int64_t retained = 0;
    bool is_untyped = false;
    /// The part of `bytes` that is of locations.
    double location_bytes = 0;
  };
  struct Owner {
    int depth = 0;
    /// The edge from the owner above, where there is one, and the class.
    std::string label;
    int64_t retained = 0;
    /// The part of that which is of locations.
    double location_bytes = 0;
  };

  int64_t objects = 0;
  int64_t bytes = 0;
  int64_t typed_bytes = 0;
  /// By their own bytes, the most first. They add up to the heap.
  std::vector<Class> classes;
  /// The top of the dominator tree, in preorder.
  std::vector<Owner> owners;
};

HeapSummary summary_of(const Heap& heap, const Holdings& holdings);

}  // namespace locbench
