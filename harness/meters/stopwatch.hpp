// The timer: Google Benchmark runs a loop once and reports its CPU time. The rounds, their order and
// the statistics are ours, since it can't pair one process with another.
#pragma once

#include <functional>

namespace locbench {

double cpu_nanoseconds(const std::function<void()>& loop);

/// Keeps this process on one CPU, and its heap warm: freed memory doesn't go back to the kernel.
void settle_for_timing(int cpu);

/// Makes glibc do the clean-up that it puts off after small blocks are freed.
void finish_freeing();

}  // namespace locbench
