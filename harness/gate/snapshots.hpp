// How `compare` treats the results of two heap snapshots. docs/ci.md gives the reasons.
#pragma once

#include <optional>

#include "harness/gate/change.hpp"
#include "harness/gate/measurements.hpp"

namespace locbench::gate {

bool is_of_a_snapshot(const Row& row);

/// The rows of the file's one snapshot, under a name and a digest that any two share. Nothing if it
/// doesn't have exactly one.
std::optional<Measurements> snapshot_in(const Measurements& results);

/// Nothing for a row that only explains others. No two runs of a program leave the same heap.
std::optional<Threshold> snapshot_threshold(const Row& row);

}  // namespace locbench::gate
