// The benchmarks that the studies of layouts and line indexes have in common.
#pragma once

#include "harness/measure/engine/benchmark.hpp"
#include "harness/measure/locations/sampler.hpp"

namespace locbench {

// A sample takes from 50 microseconds to a few milliseconds: long beside the clock's own cost, and
// short beside the drift of a shared machine.
inline constexpr uint64_t items_in_a_sample = 60000;
inline constexpr uint32_t some_queries = 16384;
inline constexpr uint32_t few_queries = 4096;
/// Queries enough to touch nearly every cache line of a few megabytes. With fewer, a figure would
/// tell how long the sample is and who ran before it.
inline constexpr uint32_t scattered_warm_up = 131072;

/// Builds all files of the job in a layout, with the tables that it builds on first use. A peer
/// that only lexes keeps nothing, and gives null.
Builder layout_builder(const Job& job);

/// Lexes, parses and frees some files in a layout. It refers to the sampler.
Benchmark build_benchmark(const Sampler& sampler);

/// Batches of `count` queries that make up `queries`, or fewer where a tiny job is warm much
/// sooner.
uint32_t warm_up_batches(uint32_t queries, uint32_t count, const Job& job);

/// A timed loop of one kind of query.
template <class Kind>
struct QueryLoop {
  std::string_view metric;
  Kind kind;
  uint32_t count;
  std::function<Queries(Random&, uint32_t count)> make_queries;
  /// How many queries of other batches come first, off the clock.
  uint32_t warm_up = scattered_warm_up;
  /// Where `kind` is one of several loops over the same queries: all of them, in order.
  std::vector<Kind> steps{kind};
};

/// On the resident instance, whose `Interface` has `run(kind, queries, count)`. The oracle has
/// `checksum(kind, job, queries, count)`. The benchmark refers to it, and to the job.
template <class Interface, class Kind>
Benchmark query_benchmark(const QueryLoop<Kind>& loop, const auto& oracle, const Job& job) {
  const auto run = [loop](Runner& runner, const Batch& batch, uint32_t count) {
    auto& instance = runner.resident<Interface>();
    Sample sample;
    for (const Kind step : loop.steps) {
      const auto ask = [&] { sample.sums.answers += instance.run(step, batch.queries, count); };
      if (step == loop.kind) {
        sample.costs[0] = per(runner.time(ask), count);
      } else {
        ask();
      }
    }
    return sample;
  };
  const auto expected = [steps = loop.steps, &oracle, &job](const Batch& batch, uint32_t count) {
    Checksums sums;
    for (const Kind step : steps) sums.answers += oracle.checksum(step, job, batch.queries, count);
    return sums;
  };
  return {.metrics = {loop.metric},
          .count = loop.count,
          .make_batch =
              [loop](Random& random) { return Batch{{}, loop.make_queries(random, loop.count)}; },
          .run = run,
          .expected = expected,
          .warm_ups = warm_up_batches(loop.warm_up, loop.count, job),
          .least_rounds = 10};
}

}  // namespace locbench
