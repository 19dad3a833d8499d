// The machine and the build, as a results file records them.
#pragma once

#include "harness/results/results.hpp"

namespace locbench {

/// Without the settings of a run.
Context machine_context();

/// The same, with the compiler, its flags and the kernel that the layouts were built with.
Context build_context();

}  // namespace locbench
