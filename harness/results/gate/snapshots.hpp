// How `compare` treats the results of two heap snapshots. docs/ci.md gives the reasons.
#pragma once

#include <optional>

#include "harness/results/gate/measurements.hpp"
#include "harness/results/gate/thresholds.hpp"

namespace locbench::gate {

bool is_of_a_snapshot(const Row& row);

/// The rows of two files' snapshots, under a name that both share.
struct SnapshotPair {
  Measurements old;
  Measurements now;
  std::vector<std::string> notes;
};

/// Nothing unless each file has exactly one snapshot. Throws InputError if their runtimes differ.
std::optional<SnapshotPair> snapshots_in(const Measurements& old, const Measurements& now);

/// Nothing for a row that only explains others. No two runs of a program leave the same heap.
std::optional<Threshold> snapshot_threshold(const Row& row);

}  // namespace locbench::gate
