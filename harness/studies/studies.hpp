// The studies: which trials a corpus goes through, and what is weighed and timed in each.
#pragma once

#include <span>
#include <vector>

#include "harness/results/results.hpp"
#include "harness/studies/plan.hpp"

namespace locbench {

std::vector<Row> run_studies(const RunPlan& plan, std::span<const Study> studies,
                             const Corpus& corpus);

}  // namespace locbench
