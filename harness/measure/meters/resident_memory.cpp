#include "harness/measure/meters/resident_memory.hpp"

#include <malloc.h>
#include <sys/prctl.h>
#include <sys/resource.h>

namespace locbench {
namespace {

ResidentMemory so_far() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return {usage.ru_maxrss * 1024, usage.ru_minflt + usage.ru_majflt};
}

}  // namespace

ResidentMemory resident_memory_of(const std::function<void()>& work) {
  // Whether the kernel has a huge page to spare is luck.
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
  // glibc raises both with each large block that is freed, as the parent's have been.
  constexpr int first_threshold = 128 * 1024;
  mallopt(M_MMAP_THRESHOLD, first_threshold);
  mallopt(M_TRIM_THRESHOLD, first_threshold);
  const ResidentMemory before = so_far();
  work();
  const ResidentMemory after = so_far();
  return {after.peak_bytes - before.peak_bytes, after.page_faults - before.page_faults};
}

}  // namespace locbench
