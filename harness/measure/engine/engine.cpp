#include "harness/measure/engine/engine.hpp"

#include <fmt/format.h>

#include "corpora/front_end/parser.hpp"
#include "corpora/input/encoding.hpp"
#include "harness/measure/engine/passes.hpp"

namespace locbench {
namespace {

std::unique_ptr<Suite> suite_of(StudyRun& run) {
  auto suite = run.study.suite(run);
  if (suite->counted.empty()) suite->counted = suite->benchmarks;
  return suite;
}

void run_passes(StudyRun& run, Suite& suite) {
  const Meters& meters = run.plan.meters;
  const bool under_tools = run.plain() && run.plan.allocator == Allocator::glibc;
  const bool is_skimmed = run.plan.quick && run.plan.corpus_place > 0;
  suite.check_and_measure_heap();
  for (const Build& build : suite.builds) {
    if (meters.heaptrack && under_tools) cross_check_with_heaptrack(run, build);
    if (meters.resident && run.plain() && !is_skimmed) measure_resident_memory(run, build);
  }
  if (suite.benchmarks.empty()) return;
  if (meters.instructions && under_tools) count_instructions(run, suite);
  std::erase_if(suite.benchmarks, [&](const Benchmark& one) {
    return run.plan.quick && !one.is_scenario && (is_skimmed || !one.variant.empty());
  });
  if (meters.time && !suite.benchmarks.empty()) time_benchmarks(run, suite);
}

/// A corpus's files, and a parser that has seen them.
class FrontEnd {
 public:
  explicit FrontEnd(const Corpus& corpus) : replayed_(corpus.replayed) {
    for (const SourceFile& file : corpus.files) files_.push_back(&file);
    if (!replayed_) warm_up(parser_, files_);
  }

  Job job(const HostSettings& settings) {
    return {files_, settings, replayed_ ? nullptr : &parser_};
  }

 private:
  bool replayed_;
  std::vector<const SourceFile*> files_;
  Parser parser_;
};

}  // namespace

std::vector<Row> run_studies(const RunPlan& plan, const Corpus& corpus) {
  std::vector<std::tuple<const Study*, Variant, HostSettings>> runs;
  for (const Study* study : plan.studies) {
    if (study->check_corpus) study->check_corpus(plan, corpus);
    runs.emplace_back(study, Variant{}, plan.settings);
    if (!study->other_settings) continue;
    for (const auto& [variant, settings] : study->other_settings(plan)) {
      runs.emplace_back(study, variant, settings);
    }
  }
  FrontEnd front_end(corpus);
  const MemoryRoom room = room_for(corpus);
  std::vector<Row> rows;
  for (size_t done = 0; done < runs.size(); ++done) {
    const auto& [study, variant, settings] = runs[done];
    RunPlan part = plan;
    part.room = room;
    part.progress = [&](std::string_view step, double share) {
      plan.progress(step, per(static_cast<double>(done) + share, runs.size()));
    };
    StudyRun run(part, corpus, front_end.job(settings), *study, variant);
    if (run.timing.status == Status::sampled && run.plain()) {
      fmt::print(stderr, "locbench: {}: {}: {}; bytes are of all files\n", printable(corpus.name),
                 study->name, run.timing.reason);
    }
    run_passes(run, *suite_of(run));
    std::ranges::move(run.judged_rows(), std::back_inserter(rows));
  }
  return rows;
}

void serve_counts(const Channel& parent, const RunPlan& plan, const Corpus& corpus,
                  const Study& study, int dumps) {
  FrontEnd front_end(corpus);
  StudyRun run(plan, corpus, front_end.job(plan.settings), study);
  serve_counts(parent, run, *suite_of(run), dumps);
}

}  // namespace locbench
