// A whole run: the chosen studies on each corpus, under each allocator and on other runtimes.
#pragma once

#include "corpora/front_end/languages.hpp"
#include "corpora/input/load.hpp"
#include "harness/measure/engine/study.hpp"
#include "harness/runtimes/modelling.hpp"
#include "harness/runtimes/modules.hpp"

namespace locbench {

/// What to measure in JavaScript, and where.
struct V8Plan {
  std::vector<Runtime> runtimes;
  ModulePlan modules;
  /// Without the runtime, the run would not give what was asked for.
  bool required = false;
};

struct Run {
  RunPlan plan;
  /// Without any, each study has its default ones.
  Names corpora;
  LoadOptions loading;
  /// To model the bytes on, with the probes that confirm the models.
  std::vector<Runtime> runtimes;
  Probes probes;
  V8Plan v8;
  /// Progress names only each corpus.
  bool is_brief = false;
};

/// Adds the corpora and the rows to `results`.
/// Throws InputError, before any work, for a corpus or a tool that is missing.
void measure(Run& run, Languages& languages, Results& results);

/// Instead, in a process that a run has started under jemalloc or callgrind.
void serve(const Channel& parent, Run& run, Languages& languages);

}  // namespace locbench
