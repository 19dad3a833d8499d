// Runs a program on Node, and takes a snapshot of its heap as it ends.
#pragma once

#include "harness/measure/processes/program_run.hpp"

namespace locbench {

/// The command is node, its options, the script and its arguments.
void take_node_snapshot(const ProgramRun& run, const MemoryFile& snapshot);

}  // namespace locbench
