// Reads a recording out of a stopped process that has the recorder in it.
#pragma once

#include <functional>

#include <sys/types.h>

#include "harness/heap/native/recording.hpp"

namespace locbench::native {

/// `ledger` is the address of its ledger. Throws InputError if the program lacks debug information,
/// or has an allocator that locbench doesn't know.
Recording capture(pid_t process, uint64_t ledger);

}  // namespace locbench::native
