// What results record of a run's corpora and subjects, besides their rows.
#pragma once

#include "harness/measure/engine/plan.hpp"
#include "harness/results/results.hpp"

namespace locbench {

/// Only its name and its counts.
CorpusFacts counts_of(const Corpus& corpus);

/// Renames the corpus if its name is taken: that is part of a row's key, and two folders may both
/// be called `src`.
void add_corpus(Results& results, Corpus& corpus);

std::vector<SubjectFacts> subject_facts(const RunPlan& plan);

}  // namespace locbench
