// What the `spans` study measures besides single queries: the scenarios, and the rows for pricing.
#pragma once

#include <chrono>
#include <string>

#include "harness/advice/description.hpp"
#include "harness/measure/engine/benchmark.hpp"
#include "harness/measure/locations/checked_build.hpp"
#include "harness/measure/oracles/edge_cases.hpp"
#include "harness/measure/subjects/subject.hpp"
#include "harness/results/row.hpp"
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

/// The layout's first wrong answer on one corpus of a case, or nothing. It is checked after a
/// build, a reparse and a keystroke, with no more at hand than `needs`.
std::string span_mismatch(const Subject& layout, const Corpus& corpus, HostSettings settings,
                          const Needs& needs, bool lossy);

/// Runs the edge cases in a fork. If the layout fails only for want of something that it doesn't
/// declare, the reason names that need.
Verdict verdict_on_edge_cases(const Subject& layout, std::chrono::seconds limit);

}  // namespace locbench
