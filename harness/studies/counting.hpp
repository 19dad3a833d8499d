// Instruction counts: each workload once, on the first draw that a timed race would make.
#pragma once

#include <span>

#include "harness/meters/child.hpp"
#include "harness/studies/trial.hpp"

namespace locbench {

/// Sends a process under callgrind on the errand, and adds its counts as rows.
void count_workloads(Trial& trial, std::span<const Workload> workloads);

/// That process. It counts for one subject after another, until the parent ends it.
[[noreturn]] void serve_counts(const Channel& parent, const Trial& trial,
                               std::span<const Workload> workloads, int dumps);

}  // namespace locbench
