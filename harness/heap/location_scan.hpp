// What a heap's locations take, and what the heap would take without them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/heap/location_finder.hpp"

namespace locbench {

/// The fields in which one object keeps its location. The object is no location itself.
struct LocationFields {
  /// Places in its shape: its own numbers, with the field that names their file.
  std::vector<uint32_t> flat;
  LocationParts flat_parts;
  /// Those that point to a location's object.
  std::vector<uint32_t> pointers;
  Fields fields;
};

/// Finds them, object by object.
class LocationFieldReader {
 public:
  LocationFieldReader(const Heap& heap, const LocationFinder& finder);

  /// Null if the node holds no location. Valid until the next call.
  const LocationFields* read(uint32_t node);

 private:
  bool is_shared(uint32_t value) const;

  const Heap& heap_;
  const LocationFinder& finder_;
  /// By node, how many properties point to it, up to a few.
  std::vector<uint8_t> references_;
  LocationFields found_;
};

struct LocationScan {
  /// Something that was taken for a location, or for a part of one.
  struct Kind {
    /// A class, or for numbers on an item "fields: " and their names.
    std::string name;
    /// In words.
    std::string role;
    /// The argument of `--shape` that selects it, if it needs one.
    std::string shape;
    int64_t count = 0;
    int64_t bytes = 0;
  };

  /// The most bytes first.
  std::vector<Kind> kinds;
  int64_t objects = 0;
  /// Of those objects and of the items' own numbers, but not of the items' pointers.
  int64_t bytes = 0;
  /// Of those, what arrays, collections or closures hold, where no layout could embed it.
  int64_t loose_bytes = 0;
  /// What the heap would lose if its items had no location.
  int64_t freed_bytes = 0;
  /// The spans that a layout would have to store.
  int64_t holders = 0;

  /// The objects that hold a location: mostly tokens and nodes.
  int64_t items = 0;
  /// Their other properties.
  int64_t item_fields = 0;
  /// Of the items with their locations.
  int64_t tree_bytes = 0;

  /// What most items' locations have.
  bool have_lines = false;
  bool have_offsets = false;
  bool have_file = false;
  /// The JavaScript layout that is most like them.
  std::string nearest_layout;
};

LocationScan scan_locations(const Heap& heap, const LocationFinder& finder);

}  // namespace locbench
