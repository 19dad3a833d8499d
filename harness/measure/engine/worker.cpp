#include "harness/measure/engine/worker.hpp"

#include <ctime>

#include "harness/measure/meters/stopwatch.hpp"

namespace locbench {
namespace {

/// No further warm-up starts after this. A subject that slow spends its time computing, and a
/// colder cache adds little to it.
constexpr double longest_warm_up_seconds = 0.008;

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

TimedSample sample_of(Runner& runner, const Benchmark& benchmark, std::span<const Batch> warm_ups,
                      const Batch& batch, uint32_t count) {
  const double start = cpu_seconds();
  for (const Batch& other : warm_ups) {
    benchmark.run(runner, other, count);
    if (cpu_seconds() - start > longest_warm_up_seconds) break;
  }
  const double warm = cpu_seconds();
  const Sample sample = benchmark.run(runner, batch, count);
  return {sample, cpu_seconds() - warm};
}

/// Until the parent ends it.
[[noreturn]] void serve(const Channel& parent, const Suite& suite, const Subject& subject,
                        const WarmUps& warm_ups, int cpu) {
  keep_heap_warm();
  Runner runner(subject, suite.resident, cpu_nanoseconds);
  reply_with(parent, [&] {
    runner.build_resident();
    return true;
  });
  stay_on(cpu);
  for (Batch batch;;) {
    const auto index = parent.receive<size_t>();
    const auto count = parent.receive<uint32_t>();
    parent.receive(batch);
    reply_with(parent, [&] {
      return sample_of(runner, suite.benchmarks[index], warm_ups[index], batch, count);
    });
  }
}

}  // namespace

Worker::Worker(const Suite& suite, const Subject& subject, const WarmUps& warm_ups, int cpu,
               std::chrono::seconds limit)
    : child_([&](Channel& parent) { serve(parent, suite, subject, warm_ups, cpu); }),
      limit_(limit) {}

Verdict Worker::ready() { return request<bool>(child_, limit_).verdict; }

Reply<TimedSample> Worker::take_sample(size_t benchmark, const Batch& batch, uint32_t count) {
  return request<TimedSample>(child_, limit_, benchmark, count, batch);
}

}  // namespace locbench
