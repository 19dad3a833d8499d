// The timer: Google Benchmark runs a loop once and reports its CPU time. The rounds, their order
// and the statistics are ours, since it can't pair one process with another.
#pragma once

#include <functional>

#include "harness/measure/processes/tool.hpp"

namespace locbench {

/// Google Benchmark reads `BENCHMARK_*` variables before `main`, and they would repeat a loop that
/// must run once, or write a file. If any is set, this replaces the process with `command`, without
/// them.
void ignore_benchmark_environment(const Command& command);

double cpu_nanoseconds(const std::function<void()>& loop);

/// Keeps this process on one CPU.
void stay_on(int cpu);

}  // namespace locbench
