// What the kernel says that a piece of work cost, in a process that has done nothing else.
#pragma once

#include <cstdint>
#include <functional>

namespace locbench {

struct ResidentMemory {
  /// How far the resident set's high point lies above its start.
  int64_t peak_bytes = 0;
  int64_t page_faults = 0;
};

/// Call it first thing after a fork, whose parent has called `release_free_pages`.
ResidentMemory resident_memory_of(const std::function<void()>& work);

}  // namespace locbench
