// A workload: a draw, and what a contender does with it. The oracle does the same with the same
// draw, which gives the checksums that every contender must match.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "harness/results/results.hpp"
#include "harness/studies/draws.hpp"
#include "harness/studies/plan.hpp"

namespace locbench {

struct Batch {
  /// Places in the job's list.
  std::vector<uint32_t> files;
  Queries queries;
};

struct Outcome {
  /// The checksums of what was built, and of what was answered.
  uint64_t built = 0;
  uint64_t answers = 0;
  /// Nanoseconds or instructions, for each of the workload's metrics.
  std::array<double, 4> costs{};
};

/// Where a workload is performed: in a timed worker, under a meter, or by the oracle.
class Stage {
 public:
  using Make = std::function<std::unique_ptr<Contender>(const Job&)>;

  Stage(Make maker, const Job& whole) : make(std::move(maker)), job(whole) {}

  /// The whole job, built on first use and then kept.
  Contender& resident();

  /// Runs the loop, and gives its cost if this stage has a `clock`.
  double time(const std::function<void()>& loop) const;

  Make make;
  Job job;
  std::function<double(const std::function<void()>&)> clock;

 private:
  std::unique_ptr<Contender> resident_;
};

/// Some files of a job as a job of their own, in which their places start from 0.
class Slice {
 public:
  Slice(const Job& whole, const std::vector<uint32_t>& places);
  Slice(const Slice&) = delete;
  Slice& operator=(const Slice&) = delete;
  ~Slice() = default;

  Job job;
  uint64_t tokens = 0;
  uint64_t nodes = 0;
  uint64_t bytes = 0;

 private:
  std::vector<const SourceFile*> files_;
};

struct Workload {
  std::vector<std::string_view> metrics;
  Variant variant;
  /// The answers in a turn, of which a slow contender gives fewer. 0 if it isn't a loop of queries.
  uint32_t count = 0;
  std::function<Batch(Random&)> draw;
  std::function<Outcome(Stage&, const Batch&, uint32_t count)> perform;
  /// Other draws that a turn performs first, off the clock.
  /// With none, each worker takes one unrecorded turn before the first round.
  uint32_t warm_ups = 1;
  uint32_t least_rounds = 12;
};

/// Grows the parser's stacks to what the files need, so that under the meter and on the clock they
/// never do.
void rehearse(Parser& parser, std::span<const SourceFile* const> files);

/// The draws of the workload at `index` in a trial's list.
inline Random workload_random(uint64_t seed, size_t index) {
  return Random(seed * 1000 + index + 1);
}

/// The cost of each of `units`.
inline double per(double cost, uint64_t units) {
  return cost / static_cast<double>(std::max<uint64_t>(units, 1));
}

/// The workloads of each study. They refer to `draws`.
std::vector<Workload> span_workloads(const Draws& draws);
std::vector<Workload> children_workloads(const Draws& draws);
std::vector<Workload> index_workloads(const Draws& draws, const Variant& variant);

/// With `whole`, a compile covers every file once, as its peak heap must. Else it covers a slice.
Workload scenario_workload(Scenario scenario, const Job& job, const Oracle& oracle,
                           const Draws& draws, bool whole);

}  // namespace locbench
