// A real heap under each layout: every holder gives up its location, and takes the layout's mean
// item.
#pragma once

#include "harness/heap/snapshot_rows.hpp"

namespace locbench {

/// Two rows for each layout of `sizes`: its `bytes_per_item` and the heap's `projected_bytes`. It
/// takes the models' sizes, and the modules' where there is no model.
std::vector<Row> projected_rows(const SnapshotFindings& found, const std::string& name,
                                std::span<const Row> sizes);

}  // namespace locbench
