// Takes a corpus through the plan's studies, and each study through the passes of the plan's
// meters.
#pragma once

#include <vector>

#include "harness/measure/engine/plan.hpp"
#include "harness/measure/processes/child.hpp"
#include "harness/results/results.hpp"
#include "harness/results/row.hpp"

namespace locbench {

/// Under this process's allocator.
std::vector<Row> run_studies(const RunPlan& plan, const Corpus& corpus);

/// In the process that runs under callgrind.
[[noreturn]] void serve_counts(const Channel& parent, const RunPlan& plan, const Corpus& corpus,
                               const Study& study, int dumps);

/// Only its name and its counts.
CorpusFacts counts_of(const Corpus& corpus);

/// Renames the corpus if its name is taken: that is part of a row's key, and two folders may both
/// be called `src`.
void add_corpus(Results& results, Corpus& corpus);

std::vector<SubjectFacts> subject_facts(const RunPlan& plan);

}  // namespace locbench
