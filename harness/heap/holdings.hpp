// Where the bytes of a heap's locations lie, and which fields of which classes hold them.
#pragma once

#include "harness/heap/location_scan.hpp"

namespace locbench {

struct Holding {
  std::string owner;
  /// A field, the fields that are one location together, or a collection's field and `[]`.
  std::string property;
  int64_t locations = 0;
  /// With what only they keep alive. What several fields share counts for the first.
  int64_t bytes = 0;
};

struct Holdings {
  /// How many of the node's own bytes are of locations. Where objects of one type differ in that,
  /// it is their mean share.
  double bytes_in(const Heap& heap, uint32_t node) const {
    return static_cast<double>(heap.bytes[node]) *
           (is_whole[node] ? 1 : shares[heap.node_types[node]]);
  }

  /// The most bytes first.
  std::vector<Holding> all;
  /// By node.
  std::vector<bool> is_whole;
  /// By type.
  std::vector<double> shares;
};

Holdings holdings_of(const Heap& heap, const LocationFinder& finder, const LocationScan& scan);

}  // namespace locbench
