// Which of the copies that the agents kept is the program's heap.
#pragma once

#include <functional>

#include "harness/heap/managed/journal.hpp"
#include "harness/measure/processes/program_run.hpp"

namespace locbench {

struct ChosenCopy {
  const HeapHistory* heap = nullptr;
  const HeapCopy* copy = nullptr;
  /// As `RunFacts` names these two.
  std::string_view moment;
  std::string_view partial;
  /// Sentences for the answer.
  std::vector<std::string> warnings;
};

/// Of a heap's locations.
struct Weight {
  uint64_t bytes = 0;
  /// The tokens and nodes that hold them.
  uint64_t items = 0;
  /// With all objects that seem to be tokens or nodes, whether they have a location or not.
  uint64_t tree_bytes = 0;
};

/// It takes a snapshot, so it is asked as seldom as can be.
using WeighCopy = std::function<Weight(const HeapCopy&)>;

/// Without `--at`, a heap that has the trees goes before the peak. Throws if no copy would give an
/// honest figure.
ChosenCopy choose_copy(const Journal& journal, Moment::Kind moment, bool prefers_exit,
                       const WeighCopy& weigh);

}  // namespace locbench
