// The timer: Google Benchmark runs a loop once and reports its CPU time. The rounds, their order
// and the statistics are ours, since it can't pair one process with another.
#pragma once

#include <functional>

namespace locbench {

double cpu_nanoseconds(const std::function<void()>& loop);

/// Keeps this process on one CPU.
void stay_on(int cpu);

/// Stops freed memory from going back to the kernel, which would put page faults on the next clock.
void keep_heap_warm();

/// Makes glibc do the clean-up that it puts off after small blocks are freed.
void finish_freeing();

}  // namespace locbench
