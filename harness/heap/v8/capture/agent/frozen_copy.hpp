// A fork of Node that does nothing until locbench wants its heap. It takes milliseconds, where a
// snapshot takes seconds, and most copies are never wanted.
#pragma once

#include <functional>

namespace locbench::agent {

/// Gives the copy's process, or -1. On SIGUSR2 the copy calls `write`, and ends. It has only the
/// calling thread, so V8 must run with --single-threaded. V8 still signals its pool of threads,
/// which in glibc blocks for ever if the pool had more than one.
int freeze_copy(const std::function<void()>& write);

}  // namespace locbench::agent
