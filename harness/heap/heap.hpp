// A snapshot with what every analysis of it needs: its objects' shapes, and who keeps what alive.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/heap/shapes.hpp"

namespace locbench {

struct Heap {
  explicit Heap(const Snapshot& read);

  /// Its shape's label, or in parentheses its type.
  std::string class_of(uint32_t node) const;
  /// Snapshots list small integers, and the spelling of their values, as nodes without bytes.
  bool counts_as_object(uint32_t node) const;
  int64_t bytes_of(uint32_t node) const { return static_cast<int64_t>(snapshot.bytes[node]); }
  bool is_object(uint32_t node) const { return shapes.number_of(node) != 0; }

  const Snapshot& snapshot;
  ObjectShapes shapes;
  /// By the rules of Chrome's DevTools.
  DominatorTree tree;
  std::vector<uint64_t> retained;
};

/// Bytes by class and by owner.
struct HeapSummary {
  struct Class {
    std::string name;
    int64_t objects = 0;
    int64_t bytes = 0;
    /// What its objects dominate, counted once where they dominate each other.
    int64_t retained = 0;
  };
  struct Owner {
    int depth = 0;
    /// The edge from the owner above, where there is one, and the class.
    std::string label;
    int64_t retained = 0;
  };

  int64_t objects = 0;
  int64_t bytes = 0;
  /// JavaScript objects with their arrays, tables and boxed numbers. Unlike code and strings, these
  /// repeat from run to run.
  int64_t object_bytes = 0;
  /// Node's `process.version`, if the snapshot has it.
  std::string node_version;
  /// By their own bytes, the most first.
  std::vector<Class> classes;
  /// The top of the dominator tree, in preorder.
  std::vector<Owner> owners;
};

HeapSummary summary_of(const Heap& heap);

}  // namespace locbench
