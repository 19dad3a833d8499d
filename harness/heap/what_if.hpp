// What a heap would lose if its types were changed: the one what-if behind every saving.
#pragma once

#include <functional>
#include <map>

#include "harness/heap/heap.hpp"

namespace locbench {

/// Numbers, or one pointer, that own nothing.
struct PlainData {
  uint64_t bytes = 0;
  uint32_t align = 1;
  bool is_pointer = false;
};

/// A change to one type.
struct Edit {
  /// The data takes the place of the first of the fields, and the others go.
  struct Swap {
    std::vector<uint32_t> fields;
    PlainData data;
  };

  std::vector<Swap> swaps;
  /// What the type itself becomes, wherever it is embedded.
  std::optional<PlainData> whole;
  /// Its fields in a new order, or else empty.
  std::vector<uint32_t> order;

  bool removes(uint32_t field) const;
};

/// The same edit of so many objects, which are all like the example.
struct GroupEdit {
  uint32_t example = 0;
  int64_t objects = 0;
  Edit edit;
};

struct Change {
  /// The edit of an object whose fields are slots, or null. It lasts until the next call.
  const Edit* edit_of(const Heap& heap, uint32_t object) const;
  /// By place, whether the change removes its value.
  std::vector<bool> removed_places(const Heap& heap) const;

  std::map<TypeId, Edit> types;
  /// Where fields are slots, objects of one type may differ in what they lose.
  std::function<const Edit*(uint32_t object)> of_object;
  /// Edges that go whatever the edits are.
  std::vector<uint32_t> cut;
  /// Nodes that stay alive whatever is removed. `of_object` may add to them.
  std::vector<uint32_t> kept;
};

struct Effects {
  /// By edge.
  std::vector<bool> cut;
  /// Nodes, with the bytes that each loses. They are negative where it grows.
  std::vector<std::pair<uint32_t, int64_t>> shrunk;
  /// The same by type, where all its objects lose as much.
  std::vector<int64_t> shrunk_types;
};

struct Saving {
  std::vector<bool> cut;
  /// By node: it was reachable, and no longer is.
  std::vector<bool> gone;
  /// Of those nodes.
  int64_t gone_bytes = 0;
  /// By which the other nodes shrink.
  int64_t shrunk_bytes = 0;

  int64_t bytes() const { return gone_bytes + shrunk_bytes; }
};

Saving saving_of(const Heap& heap, const Change& change);

/// Objects that the removed fields led to, and that something else keeps alive.
struct StillHeld {
  /// From a root to one of them.
  std::string path;
  /// Retained by all that are held in the same way.
  int64_t bytes = 0;
};

/// The most bytes first, without what is too little to explain the saving.
std::vector<StillHeld> still_held(const Heap& heap, const Saving& saving);

}  // namespace locbench
