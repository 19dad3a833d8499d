#include "harness/measure/meters/stopwatch.hpp"

#include <stdexcept>

#include <benchmark/benchmark.h>
#include <sched.h>
#include <unistd.h>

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

void sample(benchmark::State& state) {
  while (state.KeepRunning()) (*current_loop)();
}

BENCHMARK(sample)->Iterations(1)->Repetitions(1);

}  // namespace

void ignore_benchmark_environment(const Command& command) {
  std::vector<std::string> names;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view entry = *variable;
    const size_t end = entry.find('=');
    if (entry.starts_with("BENCHMARK_") && end != std::string_view::npos)
      names.emplace_back(entry.substr(0, end));
  }
  if (names.empty()) return;
  for (const std::string& name : names) unsetenv(name.c_str());
  replace_process(command);
}

double cpu_nanoseconds(const std::function<void()>& loop) {
  current_loop = &loop;
  LastRun reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, "sample");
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
