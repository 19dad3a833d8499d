// What is timed in the `types` study.
#pragma once

#include "harness/studies/workload.hpp"
#include "harness/types/oracle.hpp"

namespace locbench {

/// They refer to the oracle, and take its answers on a stage whose contender is no Keeper.
std::vector<Workload> type_workloads(const TypeOracle& oracle);

}  // namespace locbench
