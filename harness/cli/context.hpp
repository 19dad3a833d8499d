// What a results file says about the machine, the build and the settings of its run.
#pragma once

#include "harness/cli/commands.hpp"
#include "harness/results/results.hpp"
#include "harness/studies/plan.hpp"

namespace locbench {

Context context_of(const RunOptions& options, const RunPlan& plan);

}  // namespace locbench
