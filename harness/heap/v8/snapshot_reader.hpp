// From a snapshot's JSON to its nodes, edges and strings.
#pragma once

#include "harness/heap/v8/snapshot.hpp"

namespace locbench {

/// Fills in all but the types and the tree. Throws InputError.
void read_snapshot(InputFile& file, Snapshot& snapshot);

}  // namespace locbench
