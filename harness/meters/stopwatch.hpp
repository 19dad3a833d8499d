// The timer: Google Benchmark runs a loop once and reports its CPU time. The rounds, their order
// and the statistics are ours, since it can't pair one process with another.
#pragma once

#include <functional>

namespace locbench {

double cpu_nanoseconds(const std::function<void()>& loop);

/// Keeps this process on one CPU.
void stay_on(int cpu);

}  // namespace locbench
