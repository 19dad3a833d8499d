// A process in which one subject lives for a whole study run, and takes a sample when asked.
#pragma once

#include "harness/measure/engine/reply.hpp"
#include "harness/measure/engine/study.hpp"

namespace locbench {

/// For each benchmark of a suite, the batches that each sample runs off the clock. They are not the
/// round's own: code, predictors and caches reach a steady state, and no answer is cached by
/// chance.
using WarmUps = std::vector<std::vector<Batch>>;

struct TimedSample {
  Sample sample;
  /// CPU time, without the warm-up.
  double seconds = 0;
};

class Worker {
 public:
  /// Starts to build the suite's resident instance. Its samples will run on `cpu`.
  Worker(const Suite& suite, const Subject& subject, const WarmUps& warm_ups, int cpu,
         std::chrono::seconds limit);

  /// Waits until that is built.
  Verdict ready();

  Reply<TimedSample> take_sample(size_t benchmark, const Batch& batch, uint32_t count);

 private:
  Child child_;
  std::chrono::seconds limit_;
};

}  // namespace locbench
