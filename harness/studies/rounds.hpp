// Paired rounds: in each, all workers take a turn at the same draw, in an order that changes.
#pragma once

#include <span>
#include <vector>

#include "harness/studies/trial.hpp"

namespace locbench {

/// Times the workloads one after another, with two workers for each subject, and adds their rows.
void time_workloads(Trial& trial, std::span<const Workload> workloads);

/// The order of turns in a round. Every second round runs the one before it backwards, and each
/// pair starts one further on, so that no worker always follows the same one.
std::vector<size_t> turn_order(size_t workers, size_t round);

}  // namespace locbench
