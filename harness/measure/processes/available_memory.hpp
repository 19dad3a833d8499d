// How much memory a run may take, and how it ends if that was not enough.
#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>

namespace locbench {

/// The bytes that this process and its children can still take: the least that the machine, any
/// control group above the process, and the process's own limits allow. `root` is for tests.
uint64_t available_memory(const std::filesystem::path& root = "/");

/// How many processes the kernel has killed for want of memory, since it started.
uint64_t out_of_memory_kills();

/// It ends the run, since no subject is to blame.
struct OutOfMemory : std::runtime_error {
  OutOfMemory();
};

}  // namespace locbench
