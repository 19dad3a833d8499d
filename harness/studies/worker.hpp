// A process in which one contender lives for a whole trial, and works only when it is given a turn.
#pragma once

#include <span>

#include "harness/meters/frozen.hpp"
#include "harness/studies/reply.hpp"
#include "harness/studies/trial.hpp"

namespace locbench {

/// A workload, and the draws that each of its turns performs off the clock. They are not the
/// round's own: code, predictors and caches reach a steady state, and no answer lies in a cache by
/// luck.
struct Exercise {
  const Workload* workload;
  std::vector<Batch> warm_ups;
};

struct Turn {
  Outcome outcome;
  /// CPU time for the turn, without its warm-up.
  double seconds = 0;
};

class Worker {
 public:
  /// Starts to build the trial's corpus. Its turns will run on `cpu`.
  Worker(const Trial& trial, const Entry& entry, std::span<const Exercise> exercises, int cpu);

  /// Waits until the corpus is built.
  Verdict ready();

  Reply<Turn> take_turn(size_t exercise, const Batch& batch, uint32_t count);

 private:
  Child child_;
  std::chrono::seconds limit_;
};

/// The frozen workload in a process of its own, on the workers' CPU.
class Pacer {
 public:
  Pacer(const Trial& trial, int cpu);

  FrozenWorkload::Pace take_turn();

 private:
  Child child_;
  std::chrono::seconds limit_;
};

}  // namespace locbench
