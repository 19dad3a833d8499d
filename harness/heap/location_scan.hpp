// What a heap's locations take, and what the heap would lose without them.
#pragma once

#include "harness/heap/location_finder.hpp"
#include "harness/heap/what_if.hpp"

namespace locbench {

struct LocationScan {
  /// Something that was taken for a location, or for a part of one.
  struct Kind {
    /// A class, or for numbers on an item "fields: " and their names.
    std::string name;
    /// In words.
    std::string role;
    /// The arguments of `--shape` that select it, one a line.
    std::string shape;
    int64_t count = 0;
    int64_t bytes = 0;
    /// Where types are embedded, `--replace` takes this for it, and each has so many bytes.
    std::string what;
    int64_t bytes_each = 0;
    bool is_span = false;
  };
  /// A type whose objects hold locations.
  struct Item {
    std::string name;
    int64_t count = 0;
    int64_t bytes_each = 0;
    int64_t fields_each = 0;
  };

  /// Where fields are slots: items of one form, with the edit that takes their locations off.
  struct Group {
    GroupEdit removal;
    int64_t spans_each = 0;
    /// The slots of `LocationFields::further`.
    int64_t kept_each = 0;
  };

  /// The most bytes first.
  std::vector<Kind> kinds;
  /// By node: all its bytes count for the locations.
  std::vector<bool> is_counted;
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
  /// Their other fields.
  int64_t item_fields = 0;
  /// Of the items with their locations.
  int64_t tree_bytes = 0;
  /// Only where types are embedded. The most bytes first.
  std::vector<Item> item_types;
  std::vector<Group> groups;

  /// What most items' locations have.
  bool have_lines = false;
  bool have_offsets = false;
  bool have_file = false;
  /// Offsets on the item itself, or only one number there.
  bool have_flat_offsets = false;
  bool have_one_number = false;
  double objects_per_holder = 0;
};

LocationScan scan_locations(const Heap& heap, const LocationFinder& finder);

}  // namespace locbench
