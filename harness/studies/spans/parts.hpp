// What the `spans` study measures besides single queries: the scenarios, and the rows for pricing.
#pragma once

#include "harness/advice/description.hpp"
#include "harness/measure/engine/benchmark.hpp"
#include "harness/measure/locations/checked_build.hpp"
#include "harness/studies/spans/batches.hpp"
#include "harness/studies/spans/oracle.hpp"

namespace locbench {

/// With `whole`, a compile covers every file once, as its peak heap must. Else it covers a sample.
/// The benchmark refers to the sampler and the oracle.
Benchmark scenario_benchmark(Scenario scenario, const SpanSampler& sampler,
                             const SpanOracle& oracle, bool whole);

/// `measured` starts with the baseline.
void add_pricing_rows(StudyRun& run, const SpanOracle& oracle,
                      std::span<const MeasuredSubject> measured);

}  // namespace locbench
