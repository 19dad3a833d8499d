// Whether two runs measured the same thing in the same way, and what the later one has lost.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/results/gate/findings.hpp"
#include "harness/results/gate/measurements.hpp"
#include "harness/results/gate/thresholds.hpp"

namespace locbench::gate {

struct Comparability {
  bool same_cpu = true;
  /// The compiler, its flags and the kernel.
  bool same_build = true;
  /// One for each difference.
  std::vector<std::string> notes;
};

/// Throws InputError where the settings or a corpus differ, or no corpus is shared. What either
/// file leaves unsaid is no difference.
Comparability comparability_of(const Measurements& old, const Measurements& now);

struct Losses {
  size_t broken = 0;
  size_t vanished = 0;
  std::vector<Finding> findings;
};

/// The rows of `now` that are wrong or crashed, and the other figures of `old` that it lacks.
/// With `each`, every row has a finding of its own.
Losses losses_of(const Measurements& old, const Measurements& now, bool allow_vanished, bool each);

/// How `compare` treats the results of two heap snapshots. docs/ci.md gives the reasons.
bool is_of_a_snapshot(const Row& row);

/// The rows of two files' snapshots, under a name that both share.
struct SnapshotPair {
  Measurements old;
  Measurements now;
  std::vector<std::string> notes;
  /// Signs that the two runs didn't do the same work. They fail unless losses are allowed.
  std::vector<Finding> doubts;
};

/// Nothing unless each file has exactly one snapshot. Throws InputError if their runtimes differ.
std::optional<SnapshotPair> snapshots_in(const Measurements& old, const Measurements& now);

/// Nothing for a row that only explains others. No two runs of a program leave the same heap.
std::optional<Threshold> snapshot_threshold(const Row& row);

}  // namespace locbench::gate
