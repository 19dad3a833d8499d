// From a file or a command to a heap, by the reader of its runtime.
#pragma once

#include <memory>

#include "harness/heap/heap.hpp"
#include "harness/heap/location_rules.hpp"
#include "harness/measure/processes/program_run.hpp"
#include "harness/results/output_file.hpp"

namespace locbench {

/// It knows the file by its content, with or without gzip. Throws InputError.
std::unique_ptr<Heap> read_heap(const std::filesystem::path& path);

/// Runs the command, and reads its heap.
std::unique_ptr<Heap> heap_of(const ProgramRun& run, const LocationShapes& shapes);

/// Runs the command, and writes its heap to `path`. Gives a sentence about what it wrote.
std::string write_heap(ProgramRun run, const std::string& path, Outputs& outputs);

}  // namespace locbench
