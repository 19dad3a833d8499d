#include "harness/studies/studies.hpp"

#include "corpora/front_end/parser.hpp"
#include "harness/editor/retention.hpp"
#include "harness/studies/counting.hpp"
#include "harness/studies/rounds.hpp"
#include "harness/studies/witnesses.hpp"
#include "harness/types/study.hpp"

namespace locbench {
namespace {

std::unique_ptr<Syllabus> syllabus_of(Trial& trial) {
  const Study study = trial.oracle.study();
  auto syllabus = study == Study::retention ? retention_syllabus(trial)
                  : study == Study::types   ? types_syllabus(trial)
                                            : location_syllabus(trial);
  if (syllabus->counted.empty()) syllabus->counted = syllabus->workloads;
  return syllabus;
}

void hold(Trial& trial, Syllabus& syllabus) {
  const Meters& meters = trial.plan.meters;
  const bool under_tools = trial.plain() && trial.plan.allocator == Allocator::glibc;
  syllabus.weigh();
  for (const Build& build : syllabus.builds) {
    if (meters.heaptrack && under_tools) witness_with_heaptrack(trial, build);
    if (meters.resident && trial.plain()) measure_residence(trial, build);
  }
  if (syllabus.workloads.empty()) return;
  if (meters.instructions && under_tools) count_workloads(trial, syllabus.counted);
  if (meters.time) time_workloads(trial, syllabus.workloads);
}

/// Each study once, and the line indexes in the other encodings too.
std::vector<std::pair<Study, Encoding>> trials_of(const RunPlan& plan) {
  const Encoding own = plan.settings.encoding;
  std::vector<std::pair<Study, Encoding>> trials;
  for (const Study study : plan.studies) {
    trials.emplace_back(study, own);
    if (study != Study::indexes || plan.one_encoding) continue;
    if (!plan.meters.heap && !plan.meters.time) continue;
    for (const Encoding other : {Encoding::utf8, Encoding::utf16, Encoding::utf32}) {
      if (other != own) trials.emplace_back(study, other);
    }
  }
  return trials;
}

/// A corpus's files, and a parser that has seen them.
class FrontEnd {
 public:
  explicit FrontEnd(const Corpus& corpus) : replayed_(corpus.replayed) {
    for (const SourceFile& file : corpus.files) files_.push_back(&file);
    if (!replayed_) rehearse(parser_, files_);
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
  if (plan.has(Study::retention)) check_script(plan, corpus);
  FrontEnd front_end(corpus);
  std::vector<Row> rows;
  const auto trials = trials_of(plan);
  for (size_t done = 0; done < trials.size(); ++done) {
    const auto [study, encoding] = trials[done];
    RunPlan part = plan;
    part.progress = [&](std::string_view step, double share) {
      plan.progress(step, (static_cast<double>(done) + share) / static_cast<double>(trials.size()));
    };
    Job job = front_end.job(plan.settings);
    job.settings.encoding = encoding;
    Variant variant;
    if (encoding != plan.settings.encoding) variant["encoding"] = encoding_names[raw(encoding)];
    Trial trial(part, corpus, job, study, variant);
    hold(trial, *syllabus_of(trial));
    std::ranges::move(trial.close(), std::back_inserter(rows));
  }
  return rows;
}

void serve_counts(const Channel& parent, const RunPlan& plan, const Corpus& corpus, Study study,
                  int dumps) {
  FrontEnd front_end(corpus);
  Trial trial(plan, corpus, front_end.job(plan.settings), study);
  serve_counts(parent, trial, syllabus_of(trial)->counted, dumps);
}

}  // namespace locbench
