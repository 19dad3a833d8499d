#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "corpora/input/catalogue.hpp"
#include "corpora/input/encoding.hpp"
#include "harness/cli/choices.hpp"
#include "harness/cli/context.hpp"
#include "harness/cli/progress.hpp"
#include "harness/meters/footprint.hpp"
#include "harness/results/whole_file.hpp"
#include "harness/studies/studies.hpp"

namespace locbench {
namespace {

Names corpus_arguments(const RunOptions& options) {
  if (!options.corpora.empty()) return options.corpora;
  Names defaults;
  for (const CatalogueEntry& entry : catalogue()) {
    if (entry.is_default) defaults.emplace_back(entry.name);
  }
  return defaults;
}

/// A corpus's name is part of a row's key, and two folders may both be called `src`.
std::string free_name(const std::string& wanted, const std::vector<CorpusFacts>& taken) {
  std::string name = wanted;
  for (int number = 2; std::ranges::count(taken, name, &CorpusFacts::name) > 0; ++number) {
    name = fmt::format("{}-{}", wanted, number);
  }
  return name;
}

CorpusFacts facts_of(const Corpus& corpus) {
  return {corpus.name,  corpus.description, corpus.generated, corpus.digest, corpus.files.size(),
          corpus.bytes, corpus.lines,       corpus.tokens,    corpus.nodes};
}

std::vector<SubjectFacts> subjects_of(const RunPlan& plan, std::span<const Study> studies) {
  std::vector<SubjectFacts> subjects;
  for (const Study study : studies) {
    const std::string name(study_names[raw(study)]);
    if (study != Study::indexes) subjects.push_back({name, floor_entry().about});
    for (const Entry* entry : plan.contenders) {
      if (entry->study == study && !entry->floor) subjects.push_back({name, entry->about});
    }
  }
  return subjects;
}

/// Says once what went wrong with each subject, and gives the exit status.
int tell_of_failures(const std::vector<Row>& rows) {
  int status = 0;
  std::set<std::string> told;
  for (const Row& row : rows) {
    const Verdict& verdict = row.verdict;
    if (verdict.fails_the_run()) status = exit_failed;
    if (!verdict.fails_the_run() && verdict.status != Status::limit) continue;
    const std::string line = fmt::format("{} on {}: {}: {}", row.subject, row.corpus,
                                         status_names[raw(verdict.status)], verdict.reason);
    if (told.insert(line).second) fmt::print(stderr, "locbench: {}\n", printable(line));
  }
  return status;
}

void measure(const Names& arguments, Languages& languages, const LoadOptions& loading,
             RunPlan& plan, std::span<const Study> studies, Results& results) {
  Progress progress;
  for (size_t done = 0; done < arguments.size(); ++done) {
    progress.clear();
    Corpus corpus = load_corpus(arguments[done], languages, loading);
    corpus.name = free_name(corpus.name, results.corpora);
    results.corpora.push_back(facts_of(corpus));
    plan.progress = [&](std::string_view step, double share) {
      progress.show(fmt::format("{}: {}", printable(corpus.name), step),
                    (static_cast<double>(done) + share) / static_cast<double>(arguments.size()));
    };
    std::ranges::move(run_studies(plan, studies, corpus), std::back_inserter(results.rows));
  }
}

}  // namespace

int run(const RunOptions& options) {
  const std::vector<Study> studies = choose_studies(options);
  RunPlan plan = choose_plan(options, studies);
  Languages languages(options.reading.trivia);
  LoadOptions loading = choose_loading(options.reading, languages);
  loading.exclude = options.exclude;
  loading.seed = plan.seed;
  const Names arguments = corpus_arguments(options);
  for (const std::string& argument : arguments) check_corpus(argument, languages, loading);
  if (!options.output.empty()) check_writable(options.output);
  if (!malloc_comes_from("libc.so")) {
    throw InputError("malloc isn't glibc's, which the results would name; run without LD_PRELOAD");
  }
  if (plan.heap) plan.jemalloc_classes = jemalloc_size_classes();

  Results results{.context = context_of(options, plan), .subjects = subjects_of(plan, studies)};
  measure(arguments, languages, loading, plan, studies, results);
  // The file first: it must not hang on whoever reads the table.
  if (!options.output.empty()) write_whole(options.output, to_json(results));
  fmt::print("{}", to_tables(results));
  std::fflush(stdout);
  return tell_of_failures(results.rows);
}

}  // namespace locbench
