// What a heap would lose if its objects lacked some properties.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "harness/heap/heap.hpp"

namespace locbench {

struct Freed {
  /// By node: it was reachable, and no longer is.
  std::vector<bool> gone;
  /// Of those nodes.
  int64_t object_bytes = 0;
  /// The fields themselves, in the objects that are left.
  int64_t slot_bytes = 0;
  /// By which the overflow arrays and dictionaries of those objects shrink.
  int64_t store_bytes = 0;

  int64_t bytes() const { return object_bytes + slot_bytes + store_bytes; }
};

/// Objects that the removed properties led to, and that something else keeps alive.
struct StillHeld {
  /// From a root to one of them.
  std::string path;
  /// Retained by all that are held in the same way.
  int64_t bytes = 0;
};

class Removal {
 public:
  explicit Removal(const Heap& heap);

  /// `dropped` are places in the object's shape. Call it once for an object.
  void drop_fields(uint32_t object, const Fields& fields, std::span<const uint32_t> dropped);
  void drop_edge(uint32_t edge) { cut_[edge] = true; }
  /// It stays alive whatever is removed.
  void keep(uint32_t node) { kept_[node] = true; }

  Freed freed() const;
  /// The most bytes first.
  std::vector<StillHeld> still_held(const Freed& freed) const;

 private:
  struct Shrunk {
    uint32_t object;
    uint32_t slot_bytes;
    uint32_t store_bytes;
  };

  void cut_edges_to(uint32_t source, std::span<const uint32_t> targets);
  /// For each node, the last edge of a path to it, before or after the removal. Shortest paths take
  /// several times as long, since the search then jumps about in memory.
  std::vector<uint32_t> search(bool after, bool shortest = false) const;

  const Heap& heap_;
  std::vector<bool> cut_;
  std::vector<bool> kept_;
  std::vector<Shrunk> shrunk_;
  std::vector<uint32_t> values_;
};

/// The answer to `--without`.
struct Without {
  Freed freed;
  /// For each name, the objects and closures that have it.
  std::vector<int64_t> owners;
  std::vector<StillHeld> still_held;
};

/// A name is a property's or a variable's, or `Class.property`.
Without without_properties(const Heap& heap, std::span<const std::string> names);

}  // namespace locbench
