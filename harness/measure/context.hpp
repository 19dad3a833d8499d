// The machine and the build, as a results file records them.
#pragma once

#include <istream>
#include <string>

#include "harness/results/results.hpp"

namespace locbench {

/// From the text of /proc/cpuinfo. "unknown" if that names no model.
std::string cpu_model(std::istream& cpuinfo);

/// Without the settings of a run.
Context machine_context();

/// The same, with the compiler, its flags and the kernel that the layouts were built with.
Context build_context();

}  // namespace locbench
