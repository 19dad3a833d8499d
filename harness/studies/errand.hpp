// Work that needs this program started anew: with jemalloc preloaded, or under callgrind. The new
// process gets the same command line, and reads the corpus again.
#pragma once

#include <memory>
#include <optional>

#include "harness/meters/tool.hpp"
#include "harness/results/results.hpp"
#include "harness/studies/plan.hpp"

namespace locbench {

struct Errand {
  enum class Kind : uint8_t { jemalloc, instructions };

  Kind kind = Kind::jemalloc;
  /// For `instructions`: the study, and the descriptor of callgrind's dumps.
  Study study = Study::spans;
  int dumps = -1;
  /// The corpus's place on the command line.
  size_t corpus = 0;
};

/// Returns once the process has read the same corpus. `tool` stands before its command line.
std::unique_ptr<Child> send_on(Errand errand, const RunPlan& plan, const Corpus& corpus,
                               Command tool = {});

/// In a process that was sent on an errand, the way to its parent.
std::optional<Channel> errand_channel();

/// Runs all studies under jemalloc.
std::vector<Row> rows_under_jemalloc(const RunPlan& plan, const Corpus& corpus);

/// The other end of `send_on`. `load` reads the corpus at a place on the command line, and fits the
/// plan to it.
void run_errand(const Channel& parent, RunPlan plan,
                const std::function<Corpus(size_t, RunPlan&)>& load);

}  // namespace locbench
