// What is timed in the `types` study.
#pragma once

#include "harness/measure/engine/benchmark.hpp"
#include "harness/studies/types/oracle.hpp"

namespace locbench {

/// They refer to the oracle.
std::vector<Benchmark> type_benchmarks(const TypeOracle& oracle);

}  // namespace locbench
