#include "harness/meters/stopwatch.hpp"

#include <stdexcept>

#include <benchmark/benchmark.h>
#include <sched.h>

namespace locbench {
namespace {

class LastRun final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    if (!runs.empty()) seconds = runs.front().cpu_accumulated_time;
  }

  double seconds = -1;
};

const std::function<void()>* current_loop = nullptr;

void turn(benchmark::State& state) {
  while (state.KeepRunning()) (*current_loop)();
}

BENCHMARK(turn)->Iterations(1)->Repetitions(1);

}  // namespace

double cpu_nanoseconds(const std::function<void()>& loop) {
  current_loop = &loop;
  LastRun reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, "turn");
  current_loop = nullptr;
  if (reporter.seconds < 0) throw std::runtime_error("Google Benchmark didn't run the loop");
  return reporter.seconds * 1e9;
}

void stay_on(int cpu) {
  cpu_set_t only;
  CPU_ZERO(&only);
  CPU_SET(cpu, &only);
  sched_setaffinity(0, sizeof only, &only);
}

}  // namespace locbench
