// What changed between two results.
#pragma once

#include <string>
#include <vector>

#include "harness/results/gate/findings.hpp"
#include "harness/results/gate/measurements.hpp"

namespace locbench::gate {

struct CompareOptions {
  /// As they were typed.
  std::vector<std::string> thresholds;
  bool allow_vanished = false;
  bool all = false;
};

/// Throws InputError for results that can't be compared, and for a bad threshold.
Findings compare(const Measurements& old, const Measurements& now, const CompareOptions& options);

}  // namespace locbench::gate
