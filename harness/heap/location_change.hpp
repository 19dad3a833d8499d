// How a heap's locations become those of a layout.
#pragma once

#include "harness/heap/location_scan.hpp"

namespace locbench {

/// Where fields are slots: what so many new slots for each span take beyond their own bytes, once
/// the locations are gone. They go where the locations are today, which may be outside the item.
int64_t overhead_of_slots(const Heap& heap, const LocationScan& scan, int64_t slots);

/// Where types are embedded: each location becomes the data of a span or of a position. A file's
/// name or record stays if locations share it.
Change change_of_locations(const Heap& heap, const LocationFinder& finder, PlainData span,
                           PlainData position);

}  // namespace locbench
