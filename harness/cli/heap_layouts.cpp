#include "harness/cli/heap_layouts.hpp"

#include <fmt/format.h>

#include "harness/cli/selection.hpp"
#include "harness/heap/rows.hpp"
#include "harness/measure/engine/engine.hpp"

namespace locbench {
namespace {

/// Layouts are timed on it if the user gives none.
constexpr const char* stand_in_corpus = "vox-generated";

}  // namespace

Names LayoutOptions::inputs() const {
  Names layouts = names;
  Names files = ModuleChoice(layouts).own_paths();
  files.insert(files.end(), probes.begin(), probes.end());
  if (corpus && is_tape(*corpus)) files.push_back(*corpus);
  return files;
}

HeapLayouts::HeapLayouts(LayoutOptions options, const Outputs& outputs,
                         std::chrono::seconds time_limit)
    : options_(std::move(options)),
      time_limit_(time_limit),
      scenarios_(choose_many<Scenario>("scenario", options_.scenarios, scenario_names)),
      modules_(options_.names),
      probes_(read_probes(options_.probes)),
      languages_(options_.reading.trivia),
      loading_(options_.reading.load_options(languages_, &outputs)) {
  plan_for(options_.names, {"heap"});
  // A compiler's own language is often one whose extension locbench doesn't know.
  loading_.other_language = loading_.language;
  if (options_.corpus)
    check_corpus(*options_.corpus, languages_, scenarios_.empty() ? any_text() : loading_);
}

LoadOptions HeapLayouts::any_text() {
  LoadOptions loading = loading_;
  loading.other_language = languages_.for_path("any.c");
  return loading;
}

RunPlan HeapLayouts::plan_for(const Names& layouts, const Names& meters) const {
  RunPlan plan = choose_plan({.studies = {"spans"}, .layouts = layouts, .meters = meters});
  plan.rounds = options_.rounds;
  plan.time_limit = time_limit_;
  return plan;
}

void HeapLayouts::add_to(HeapQuestions& asked, Runtime runtime) {
  const Names names = options_.names.empty() && is_v8(runtime) ? Names{"all"} : options_.names;
  for (const SubjectFacts& subject : subject_facts(plan_for(names, {"heap"})))
    asked.layouts.push_back(subject.about);
  if (!options_.corpus) return;
  TextCounts& counts = asked.text.emplace();
  if (is_tape(*options_.corpus)) {
    for (const SourceFile& file : load_corpus(*options_.corpus, languages_, loading_).files)
      counts.add(file.text.view());
    return;
  }
  for (const SourceText& file : load_texts(*options_.corpus, languages_, any_text()))
    counts.add(file.text);
}

Corpus HeapLayouts::load(Results& results) {
  Corpus corpus = load_corpus(options_.corpus.value_or(stand_in_corpus), languages_, loading_);
  add_corpus(results, corpus);
  return corpus;
}

void HeapLayouts::time_natively(RunPlan plan, Results& results) {
  const Corpus corpus = load(results);
  // As on every corpus but the first, it then times only the scenarios.
  std::tie(plan.quick, plan.corpus_place) = std::pair(true, 1);
  const auto option = std::ranges::find(plan.studies[0]->options, "--scenarios", &Option::name);
  *std::get<Option::List>(option->target).words = options_.scenarios;
  for (Row& row : run_studies(plan, corpus)) {
    if (row.metric == "total_ns") results.rows.push_back(std::move(row));
  }
}

void HeapLayouts::run_modules(const HeapFindings& found, Results& results) {
  modules_.add(found.nearest_layout);
  ModulePlan timing = modules_.plan();
  timing.times_steps = false;
  timing.scenarios = scenarios_;
  timing.rounds = options_.rounds;
  timing.time_limit = time_limit_;
  add_modules(results, found.runtime, load(results), timing, modules_.needs_v8());
  for (Row& row : projected_rows(found, results.corpora[0].name, results.rows))
    results.rows.push_back(std::move(row));
}

void HeapLayouts::measure(const HeapFindings& found, Results& results) {
  Names layouts;
  if (!is_only_a_module(found.nearest_layout)) layouts.push_back(found.nearest_layout);
  for (const LayoutPrice& price : found.layouts) layouts.emplace_back(price.name);
  for (const std::string& name : options_.names) {
    if (name != "all" && name != "none" && std::ranges::count(layouts, name) == 0)
      fmt::print(
          stderr,
          "locbench: {} is not priced, since it takes more than plain fields on this runtime\n",
          name);
  }
  const RunPlan plan = plan_for(layouts, {"heap", "time"});
  results.subjects = subject_facts(plan);
  for (SubjectFacts& subject : results.subjects) {
    subject.study = "heap";
    for (Row& row : results.rows) {
      if (row.subject == subject.about.name && row.metric == "bytes_per_item" &&
          is_v8(found.runtime))
        probes_.judge(row, spelling_of_shapes(subject.about),
                      mean_bytes(subject.about, found.runtime, Trap::none));
    }
  }
  if (is_v8(found.runtime)) {
    if (!scenarios_.empty() || modules_.needs_v8()) run_modules(found, results);
  } else if (!scenarios_.empty() && is_jvm(found.runtime)) {
    fmt::print(
        stderr,
        "locbench: --scenarios times nothing on the JVM, where the advice goes by bytes alone\n");
  } else if (!scenarios_.empty()) {
    time_natively(plan, results);
  }
  options_.reading.tell_of_unmatched_globs();
}

}  // namespace locbench
