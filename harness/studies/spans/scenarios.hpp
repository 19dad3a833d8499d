// Whole scenarios, made of the same steps as the single benchmarks. scenarios.json has their
// constants, which the report reads too.
#pragma once

#include "harness/advice/description.hpp"
#include "harness/measure/engine/benchmark.hpp"
#include "harness/studies/spans/batches.hpp"
#include "harness/studies/spans/oracle.hpp"

namespace locbench {

/// With `whole`, a compile covers every file once, as its peak heap must. Else it covers a sample.
/// The benchmark refers to the sampler and the oracle.
Benchmark scenario_benchmark(Scenario scenario, const SpanSampler& sampler,
                             const SpanOracle& oracle, bool whole);

}  // namespace locbench
