// A process in which one contender lives for a whole trial, and works only when it is given a turn.
#pragma once

#include <span>

#include "harness/studies/reply.hpp"
#include "harness/studies/trial.hpp"

namespace locbench {

/// The work of one round. A turn does `warm_up` off the clock and then `timed`, which is another
/// draw: code and predictors are warm, and no answer lies in the cache by luck.
struct Round {
  Batch warm_up;
  Batch timed;
};

struct Turn {
  Outcome outcome;
  /// CPU time for all of the turn.
  double seconds = 0;
};

class Worker {
 public:
  /// Starts to build the trial's corpus. Its turns will run on `cpu`.
  Worker(const Trial& trial, const Entry& entry, std::span<const Workload> workloads, int cpu);

  /// Waits until the corpus is built.
  Verdict ready();

  Reply<Turn> take_turn(size_t workload, const Round& round, uint32_t count);

 private:
  Child child_;
  std::chrono::seconds limit_;
};

}  // namespace locbench
