#include "harness/studies/worker.hpp"

#include <ctime>

#include "harness/meters/stopwatch.hpp"

namespace locbench {
namespace {

Turn perform(Stage& stage, const Workload& workload, const Round& round, uint32_t count) {
  const std::clock_t start = std::clock();
  workload.perform(stage, round.warm_up, count);
  const Outcome outcome = workload.perform(stage, round.timed, count);
  return {outcome, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC};
}

/// Until the parent ends it.
[[noreturn]] void serve(const Channel& parent, Stage stage, std::span<const Workload> workloads,
                        int cpu) {
  keep_heap_warm();
  stage.timed = true;
  reply_with(parent, [&] {
    stage.resident();
    return true;
  });
  stay_on(cpu);
  for (Round round;;) {
    size_t workload = 0;
    uint32_t count = 0;
    [&](auto&... parts) { (parent.receive(parts), ...); }(workload, count, round.timed.files,
                                                          round.timed.queries, round.warm_up.files,
                                                          round.warm_up.queries);
    reply_with(parent, [&] { return perform(stage, workloads[workload], round, count); });
  }
}

}  // namespace

Worker::Worker(const Trial& trial, const Entry& entry, std::span<const Workload> workloads, int cpu)
    : child_([&](Channel& parent) { serve(parent, {entry.make, trial.job}, workloads, cpu); }),
      limit_(trial.plan.time_limit) {}

Verdict Worker::ready() { return request<bool>(child_, limit_).verdict; }

Reply<Turn> Worker::take_turn(size_t workload, const Round& round, uint32_t count) {
  return request<Turn>(child_, limit_, workload, count, round.timed.files, round.timed.queries,
                       round.warm_up.files, round.warm_up.queries);
}

}  // namespace locbench
