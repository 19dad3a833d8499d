// Which of the copies that the agents kept is the program's heap.
#pragma once

#include <functional>

#include "harness/heap/managed/journal.hpp"
#include "harness/measure/processes/program_run.hpp"

namespace locbench {

struct Choice {
  const HeapHistory* heap = nullptr;
  const HeapCopy* copy = nullptr;
  /// Sentences for the answer.
  std::vector<std::string> warnings;
};

/// The bytes of locations in a copy. It takes a snapshot, so it is asked as seldom as can be.
using WeighCopy = std::function<uint64_t(const HeapCopy&)>;

/// Without `--at`, a heap that has the trees goes before the peak. Throws if no copy would give an
/// honest figure.
Choice choose_copy(const Journal& journal, Moment::Kind moment, bool prefers_exit,
                   const WeighCopy& location_bytes);

}  // namespace locbench
