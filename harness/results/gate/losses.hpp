// Rows that broke or vanished, with one line for all that share a cause.
#pragma once

#include <vector>

#include "harness/results/gate/findings.hpp"
#include "harness/results/gate/measurements.hpp"

namespace locbench::gate {

struct Losses {
  size_t broken = 0;
  size_t vanished = 0;
  std::vector<Finding> findings;
};

/// The rows of `now` that are wrong or crashed, and the other figures of `old` that it lacks.
/// With `each`, every row has a finding of its own.
Losses losses_of(const Measurements& old, const Measurements& now, bool allow_vanished, bool each);

}  // namespace locbench::gate
