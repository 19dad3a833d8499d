#include "harness/cli/heap_layouts.hpp"

#include "harness/cli/selection.hpp"
#include "harness/heap/rows.hpp"
#include "harness/measure/engine/engine.hpp"

namespace locbench {
namespace {

constexpr const char* stand_in_corpus = "vox-generated";

void add_subjects(const RunPlan& plan, Results& results) {
  results.subjects = subject_facts(plan);
  for (SubjectFacts& subject : results.subjects) subject.study = "heap";
}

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
  LoadOptions any_text = loading_;
  if (scenarios_.empty()) any_text.other_language = languages_.for_path("any.c");
  if (options_.corpus) check_corpus(*options_.corpus, languages_, any_text);
}

RunPlan HeapLayouts::plan_for(const Names& layouts, const Names& meters) const {
  RunPlan plan = choose_plan({.studies = {"spans"}, .layouts = layouts, .meters = meters});
  plan.rounds = options_.rounds;
  plan.time_limit = time_limit_;
  return plan;
}

void HeapLayouts::add_to(HeapQuestions& asked) {
  for (const SubjectFacts& subject : subject_facts(plan_for(options_.names, {"heap"})))
    asked.layouts.push_back(subject.about);
  if (!options_.corpus) return;
  TextCounts& counts = asked.text.emplace();
  if (is_tape(*options_.corpus)) {
    for (const SourceFile& file : load_corpus(*options_.corpus, languages_, loading_).files)
      counts.add(file.text.view());
    return;
  }
  LoadOptions any_text = loading_;
  any_text.other_language = languages_.for_path("any.c");
  for (const SourceText& file : load_texts(*options_.corpus, languages_, any_text))
    counts.add(file.text);
}

Corpus HeapLayouts::load(Results& results) {
  Corpus corpus = load_corpus(options_.corpus.value_or(stand_in_corpus), languages_, loading_);
  add_corpus(results, corpus);
  return corpus;
}

void HeapLayouts::time_natively(const HeapFindings& found, Results& results) {
  Names layouts{found.nearest_layout};
  for (const LayoutPrice& price : found.layouts) layouts.emplace_back(price.name);
  RunPlan plan = plan_for(layouts, {"heap", "time"});
  add_subjects(plan, results);
  if (scenarios_.empty()) return;
  const Corpus corpus = load(results);
  // As on every corpus but the first, it then times only the scenarios.
  std::tie(plan.quick, plan.corpus_place) = std::pair(true, 1);
  const auto option = std::ranges::find(plan.studies[0]->options, "--scenarios", &Option::name);
  *std::get<Option::List>(option->target).words = options_.scenarios;
  results.rows = run_studies(plan, corpus);
  std::erase_if(results.rows, [](const Row& row) { return row.metric != "total_ns"; });
}

void HeapLayouts::project(const HeapFindings& found, Results& results) {
  const RunPlan plan = plan_for(options_.names.empty() ? Names{"all"} : options_.names, {"heap"});
  const Corpus corpus = load(results);
  std::vector<Row> sizes =
      modelled_rows(run_studies(plan, corpus), corpus, plan, std::array{found.runtime}, probes_);
  add_subjects(plan, results);
  if (!scenarios_.empty() || modules_.needs_v8()) {
    modules_.add(found.nearest_layout);
    ModulePlan timing = modules_.plan();
    timing.times_steps = false;
    timing.scenarios = scenarios_;
    timing.rounds = options_.rounds;
    timing.time_limit = time_limit_;
    add_modules(results, found.runtime, corpus, timing, modules_.needs_v8());
    sizes.insert(sizes.end(), results.rows.begin(), results.rows.end());
  }
  const std::vector<Row> projected = projected_rows(found, results.corpora[0].name, sizes);
  results.rows.insert(results.rows.begin(), projected.begin(), projected.end());
}

void HeapLayouts::measure(const HeapFindings& found, Results& results) {
  is_v8(found.runtime) ? project(found, results) : time_natively(found, results);
  options_.reading.tell_of_unmatched_globs();
}

}  // namespace locbench
