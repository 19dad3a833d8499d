// All that the engine and the command line know of a study. Each folder of harness/studies/ makes
// one of these.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "harness/measure/engine/benchmark.hpp"
#include "harness/measure/engine/study_run.hpp"
#include "harness/measure/option.hpp"
#include "harness/results/results.hpp"

namespace locbench {

class Outputs;

/// Something for heaptrack and the kernel to count too, and the variant of its rows.
struct Build {
  Variant variant;
  Builder full;
  /// What is subtracted from `full`. Without it, the baseline's `full` is.
  Builder empty;
};

/// A study's benchmark suite on one corpus. Every pass but the heap's works from its members alone.
class Suite {
 public:
  Suite() = default;
  Suite(const Suite&) = delete;
  Suite& operator=(const Suite&) = delete;
  virtual ~Suite() = default;

  /// Checks every subject's answers, and adds the heap's rows if the plan has that meter. It comes
  /// first: a subject that fails here is not measured further.
  virtual void check_and_measure_heap() = 0;

  /// What each worker builds once and keeps for its queries, if anything.
  Builder resident;
  std::vector<Build> builds;
  std::vector<Benchmark> benchmarks;
  /// For callgrind, where they are not the timed ones.
  std::vector<Benchmark> counted;
};

struct Study {
  std::string_view name;
  std::function<std::unique_ptr<Suite>(StudyRun&)> suite;

  // The rest is optional.

  /// Which of the two options names its subjects: `--layouts` or `--indexes`.
  std::string_view subjects_option = "--layouts";
  /// It is always measured, and leads the tables.
  const Subject* baseline = nullptr;
  /// Whether the subjects are layouts in the host, whose bytes count above the baseline's.
  bool counts_above_baseline = false;
  /// Whether its builds are of the whole corpus, and grow with it as memory_plan.hpp estimates.
  bool builds_whole_corpus = false;
  /// Instead of the default corpora, when none is named.
  std::function<std::string_view()> default_corpus;

  /// Options of `run`. Giving one that takes text chooses the study.
  std::vector<Option> options;
  /// Reads the options for a run on so many corpora, and adds to the results' context what
  /// `compare` must know. Throws InputError.
  std::function<void(size_t corpora, Context&)> read_options;
  /// Adds the files that its options make it write.
  std::function<void(Outputs&)> add_outputs;
  /// Throws InputError if the options don't fit a corpus, before any study measures it.
  std::function<void(const RunPlan&, const Corpus&)> check_corpus;
  /// Further study runs under other settings than the plan's, each with the variant of its rows.
  std::function<std::vector<std::pair<Variant, HostSettings>>(const RunPlan&)> other_settings;
};

}  // namespace locbench
