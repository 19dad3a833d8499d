// Whether two runs measured the same thing in the same way, and what the later one has lost.
#pragma once

#include <string>
#include <vector>

#include "harness/results/gate/findings.hpp"
#include "harness/results/gate/measurements.hpp"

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

}  // namespace locbench::gate
