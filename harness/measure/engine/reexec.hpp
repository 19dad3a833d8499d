// Work that needs this program started again: with jemalloc preloaded, or under callgrind. The new
// process gets the same command line, and reads the corpus again.
#pragma once

#include <memory>
#include <optional>

#include "harness/measure/engine/plan.hpp"
#include "harness/measure/processes/tool.hpp"
#include "harness/results/row.hpp"

namespace locbench {

struct Reexec {
  enum class Kind : uint8_t { jemalloc, instructions };

  Kind kind = Kind::jemalloc;
  /// For `instructions`: the study's place in the plan, and the descriptor of callgrind's dumps.
  size_t study = 0;
  int dumps = -1;
  /// The corpus's place on the command line.
  size_t corpus = 0;
};

/// Returns once the process has read the same corpus. `tool` stands before its command line.
std::unique_ptr<Child> start_reexec(Reexec task, const RunPlan& plan, const Corpus& corpus,
                                    Command tool = {});

/// In a process that `start_reexec` started, the way to its parent.
std::optional<Channel> reexec_channel();

/// Runs all studies under jemalloc.
std::vector<Row> rows_under_jemalloc(const RunPlan& plan, const Corpus& corpus);

/// The other end of `start_reexec`. `load` reads the corpus at a place on the command line, and
/// fits the plan to it.
void serve_reexec(const Channel& parent, RunPlan plan,
                  const std::function<Corpus(size_t, RunPlan&)>& load);

}  // namespace locbench
