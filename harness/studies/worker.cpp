#include "harness/studies/worker.hpp"

#include <ctime>

#include "harness/meters/stopwatch.hpp"

namespace locbench {
namespace {

Turn perform(Stage& stage, const Exercise& exercise, const Batch& batch, uint32_t count) {
  const std::clock_t start = std::clock();
  for (const Batch& other : exercise.warm_ups) exercise.workload->perform(stage, other, count);
  const Outcome outcome = exercise.workload->perform(stage, batch, count);
  return {outcome, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC};
}

/// Until the parent ends it.
[[noreturn]] void serve(const Channel& parent, Stage stage, std::span<const Exercise> exercises,
                        int cpu) {
  keep_heap_warm();
  stage.timed = true;
  reply_with(parent, [&] {
    stage.resident();
    return true;
  });
  stay_on(cpu);
  for (Batch batch;;) {
    size_t exercise = 0;
    uint32_t count = 0;
    parent.receive(exercise);
    parent.receive(count);
    parent.receive(batch.files);
    parent.receive(batch.queries);
    reply_with(parent, [&] { return perform(stage, exercises[exercise], batch, count); });
  }
}

}  // namespace

Worker::Worker(const Trial& trial, const Entry& entry, std::span<const Exercise> exercises, int cpu)
    : child_([&](Channel& parent) { serve(parent, {entry.make, trial.job}, exercises, cpu); }),
      limit_(trial.plan.time_limit) {}

Verdict Worker::ready() { return request<bool>(child_, limit_).verdict; }

Reply<Turn> Worker::take_turn(size_t exercise, const Batch& batch, uint32_t count) {
  return request<Turn>(child_, limit_, exercise, count, batch.files, batch.queries);
}

}  // namespace locbench
