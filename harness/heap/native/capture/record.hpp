// Runs a native program with the recorder in it, and gives the recording of its largest process.
#pragma once

#include "harness/heap/native/recording.hpp"
#include "harness/measure/processes/program_run.hpp"

namespace locbench::native {

/// Throws InputError for a program that can't be recorded. It leaves no process behind.
Recording record(const ProgramRun& run);

}  // namespace locbench::native
