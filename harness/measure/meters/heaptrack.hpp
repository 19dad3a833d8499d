// heaptrack as a cross-check. Its library is injected into a forked process, as `heaptrack --pid`
// does, so the trace holds one region alone, no GUI opens, and no pipe is left behind.
#pragma once

#include <functional>

#include "harness/measure/processes/tool.hpp"

namespace locbench {

struct HeaptrackFigures {
  int64_t allocations = 0;
  int64_t allocated_bytes = 0;
  int64_t retained_bytes = 0;

  bool operator==(const HeaptrackFigures&) const = default;
};

struct HeaptrackTrace {
  HeaptrackFigures figures;
  /// What heaptrack_gui opens, not yet packed.
  std::string file;
};

class Heaptrack {
 public:
  /// Throws InputError if it isn't installed.
  Heaptrack();

  /// Runs the region in a child, under the frame `locbench_measured_region`. Throws ChildLost if a
  /// step fails or takes longer than `limit`.
  HeaptrackTrace trace(const std::function<void()>& region, std::chrono::seconds limit) const;

 private:
  std::filesystem::path print_;
  std::filesystem::path inject_;
  std::filesystem::path interpret_;
};

}  // namespace locbench
