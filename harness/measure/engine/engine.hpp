// Takes a corpus through the plan's studies, and each study through the passes of the plan's
// meters.
#pragma once

#include <vector>

#include "harness/measure/engine/plan.hpp"
#include "harness/measure/meters/child.hpp"
#include "harness/results/row.hpp"

namespace locbench {

/// Under this process's allocator.
std::vector<Row> run_studies(const RunPlan& plan, const Corpus& corpus);

/// In the process that runs under callgrind.
[[noreturn]] void serve_counts(const Channel& parent, const RunPlan& plan, const Corpus& corpus,
                               const Study& study, int dumps);

}  // namespace locbench
