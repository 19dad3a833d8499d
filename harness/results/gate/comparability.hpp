// Whether two runs measured the same thing in the same way.
#pragma once

#include <string>
#include <vector>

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

}  // namespace locbench::gate
