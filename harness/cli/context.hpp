// The machine, the build, the settings and the corpora, as a results file records them.
#pragma once

#include "harness/cli/commands.hpp"
#include "harness/results/results.hpp"
#include "harness/studies/plan.hpp"

namespace locbench {

/// Without the settings of a run.
Context machine_context();

Context context_of(const RunOptions& options, const RunPlan& plan);

/// Renames the corpus if its name is taken: that is part of a row's key, and two folders may both
/// be called `src`.
void add_corpus(Results& results, Corpus& corpus);

}  // namespace locbench
