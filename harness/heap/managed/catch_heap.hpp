// Runs a program on Node or the JVM, once, with locbench's agent in it, and gives its heap.
#pragma once

#include <functional>
#include <memory>

#include "harness/heap/managed/choice.hpp"
#include "harness/heap/managed/runtime.hpp"
#include "harness/measure/processes/program_run.hpp"

namespace locbench {

struct CaughtHeap {
  /// In the runtime's own format, with the facts of the run at its end.
  std::unique_ptr<MemoryFile> file;
  /// Those facts, as JSON.
  std::string facts;
  /// The path by which it may have been weighed, before it had them.
  std::filesystem::path weighed_as;
  /// Such as "a snapshot of 9.1 MB, at the peak".
  std::string description;
};

using WeighFile = std::function<Weight(const std::filesystem::path&)>;

/// It leaves no process and no named file behind.
CaughtHeap catch_heap(const ProgramRun& run, const ManagedRuntime& runtime, const WeighFile& weigh);

}  // namespace locbench
