#include "harness/studies/run.hpp"

#include <fmt/format.h>

#include "corpora/input/catalogue.hpp"
#include "corpora/input/encoding.hpp"
#include "harness/measure/engine/engine.hpp"
#include "harness/measure/engine/reexec.hpp"
#include "harness/measure/meters/callgrind.hpp"
#include "harness/measure/meters/heaptrack.hpp"
#include "harness/measure/progress.hpp"
#include "harness/studies/spans/parts.hpp"

namespace locbench {
namespace {

struct Assignment {
  std::string corpus;
  std::vector<const Study*> studies;
};

/// Where no corpus is named, a study may have a default of its own.
std::vector<Assignment> assignments_of(const Names& corpora, const RunPlan& plan) {
  std::vector<Assignment> assignments;
  for (const std::string& corpus : corpora) assignments.push_back({corpus, plan.studies});
  if (!assignments.empty()) return assignments;
  std::vector<const Study*> others = plan.studies;
  std::erase_if(others, [](const Study* study) { return study->default_corpus != nullptr; });
  for (const CatalogueEntry& entry : catalogue()) {
    if (entry.is_default && !others.empty())
      assignments.push_back({std::string(entry.name), others});
  }
  for (const Study* study : plan.studies) {
    if (study->default_corpus)
      assignments.push_back({std::string(study->default_corpus()), {study}});
  }
  return assignments;
}

/// Before any work is done, so that none is done in vain.
void require_tools(const RunPlan& plan) {
  if (!malloc_is(Allocator::glibc)) {
    throw InputError("malloc isn't glibc's; run without LD_PRELOAD, and choose with --allocators");
  }
  if (plan.uses(Allocator::jemalloc) && !has_jemalloc()) {
    throw InputError("--allocators jemalloc needs libjemalloc.so.2; install Debian's libjemalloc2");
  }
  if (plan.meters.instructions) find_valgrind();
  if (plan.meters.heaptrack) const Heaptrack installed;
}

/// A layout of the spans study is also one of the retention study, under the same name.
void check_own_layouts(RunPlan& plan) {
  for (const Subject* subject : plan.subjects) {
    const std::string_view name = subject->about.name;
    if (!subject->is_own || plan.verdicts.contains(name)) continue;
    plan.verdicts[name] = verdict_on_edge_cases(*find_subject("spans", name), plan.time_limit);
  }
}

}  // namespace

void measure(Run& run, Languages& languages, Results& results) {
  RunPlan& plan = run.plan;
  const std::vector<Assignment> assignments = assignments_of(run.corpora, plan);
  for (const Assignment& one : assignments) {
    check_corpus(one.corpus, languages, run.loading);
    if (std::error_code no_file; std::filesystem::is_fifo(one.corpus, no_file) &&
                                 (plan.meters.instructions || plan.uses(Allocator::jemalloc))) {
      throw InputError(
          fmt::format("{}: under callgrind or jemalloc a tape is read twice, which a pipe can't "
                      "be; write it to a file",
                      one.corpus));
    }
  }
  require_tools(plan);
  check_own_layouts(plan);
  Progress progress(run.is_brief);
  const auto passes = static_cast<double>(assignments.size() * plan.allocators.size());
  double done = 0;
  for (plan.corpus_place = 0; plan.corpus_place < assignments.size(); ++plan.corpus_place) {
    progress.clear();
    plan.studies = assignments[plan.corpus_place].studies;
    Corpus corpus = load_corpus(assignments[plan.corpus_place].corpus, languages, run.loading);
    add_corpus(results, corpus);
    plan.progress = [&](std::string_view step, double share) {
      progress.show(printable(corpus.name), step, (done + share) / passes);
    };
    for (const Allocator allocator : plan.allocators) {
      std::ranges::move(allocator == Allocator::glibc ? run_studies(plan, corpus)
                                                      : rows_under_jemalloc(plan, corpus),
                        std::back_inserter(results.rows));
      ++done;
    }
    if (run.runtimes.empty() || !plan.studies[0]->counts_above_baseline) continue;
    std::ranges::move(modelled_rows(results.rows, corpus, plan, run.runtimes, run.probes),
                      std::back_inserter(results.rows));
    progress.clear();
    for (const Runtime runtime : run.v8.runtimes) {
      add_modules(results, runtime, corpus, run.v8.modules, run.v8.required);
    }
  }
}

void serve(const Channel& parent, Run& run, Languages& languages) {
  const std::vector<Assignment> assignments = assignments_of(run.corpora, run.plan);
  run.loading.warn = [](std::string_view /*told already*/) {};
  serve_reexec(parent, run.plan, [&](size_t place, RunPlan& own) {
    own.studies = assignments.at(place).studies;
    // Under callgrind, the parent asks only about the subjects that have passed.
    if (malloc_is(Allocator::jemalloc)) check_own_layouts(own);
    return load_corpus(assignments[place].corpus, languages, run.loading);
  });
}

}  // namespace locbench
