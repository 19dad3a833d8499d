// Paired rounds: in each, all workers take a sample of the same batch, in an order that changes.
#pragma once

#include <vector>

#include "harness/measure/engine/study.hpp"

namespace locbench {

/// Times the suite's benchmarks, with two workers for each subject, and adds their rows.
void time_benchmarks(StudyRun& run, const Suite& suite);

/// The order of workers in a round. Every second round runs the one before it backwards, and each
/// pair starts one further on, so that no worker always follows the same one.
std::vector<size_t> worker_order(size_t workers, size_t round);

}  // namespace locbench
