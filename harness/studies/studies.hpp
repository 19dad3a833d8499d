// The studies: which trials a corpus goes through, and what is weighed and timed in each.
#pragma once

#include <vector>

#include "harness/meters/child.hpp"
#include "harness/results/results.hpp"
#include "harness/studies/plan.hpp"

namespace locbench {

/// Under this process's allocator.
std::vector<Row> run_studies(const RunPlan& plan, const Corpus& corpus);

/// In the process that runs under callgrind.
[[noreturn]] void serve_counts(const Channel& parent, const RunPlan& plan, const Corpus& corpus,
                               Study study, int dumps);

}  // namespace locbench
