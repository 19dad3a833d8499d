#include "harness/studies/worker.hpp"

#include <ctime>

#include "harness/meters/allocator.hpp"
#include "harness/meters/stopwatch.hpp"

namespace locbench {
namespace {

/// No further warm-up starts after this. A contender that slow spends its time computing, and a
/// colder cache adds little to it.
constexpr double longest_warm_up_seconds = 0.015;

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

Turn perform(Stage& stage, const Exercise& exercise, const Batch& batch, uint32_t count) {
  const double start = cpu_seconds();
  for (const Batch& other : exercise.warm_ups) {
    exercise.workload->perform(stage, other, count);
    if (cpu_seconds() - start > longest_warm_up_seconds) break;
  }
  const double warm = cpu_seconds();
  const Outcome outcome = exercise.workload->perform(stage, batch, count);
  return {outcome, cpu_seconds() - warm};
}

/// Until the parent ends it.
[[noreturn]] void serve(const Channel& parent, Stage stage, std::span<const Exercise> exercises,
                        int cpu) {
  keep_heap_warm();
  stage.clock = cpu_nanoseconds;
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

[[noreturn]] void set_pace(const Channel& parent, int cpu) {
  stay_on(cpu);
  FrozenWorkload frozen;
  for (bool asked = false;;) {
    parent.receive(asked);
    parent.send(frozen.time());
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

Pacer::Pacer(const Trial& trial, int cpu)
    : child_([cpu](Channel& parent) { set_pace(parent, cpu); }), limit_(trial.plan.time_limit) {}

FrozenWorkload::Pace Pacer::take_turn() try {
  child_.send(true);
  return child_.receive<FrozenWorkload::Pace>(limit_);
} catch (const ChildLost& lost) {
  throw std::runtime_error(std::string("the frozen workload's process ") + lost.what());
}

}  // namespace locbench
