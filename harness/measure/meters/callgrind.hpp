// Counts instructions, in a process that runs under callgrind.
#pragma once

#include <functional>

#include "harness/measure/processes/tool.hpp"

namespace locbench {

/// Throws InputError if it isn't installed.
std::filesystem::path find_valgrind();

/// The words that put a program under callgrind, with its counts going to `dumps`.
Command under_callgrind(const MemoryFile& dumps);

/// Until this is called, the program runs some ten times faster, and nothing is counted.
void start_counting();

/// `dumps` is the descriptor of that file. This leaves the heap as the loop left it.
uint64_t instructions_of(const std::function<void()>& loop, int dumps);

}  // namespace locbench
