#include "harness/studies/studies.hpp"

#include <deque>
#include <map>

#include "corpora/front_end/parser.hpp"
#include "harness/studies/counting.hpp"
#include "harness/studies/rounds.hpp"
#include "harness/studies/weighing.hpp"
#include "harness/studies/witnesses.hpp"

namespace locbench {
namespace {

struct SizeClass {
  uint64_t from;
  std::string_view name;
};

constexpr auto size_classes = std::to_array<SizeClass>({{0, "under 4 KiB"},
                                                        {4 << 10, "4 to 64 KiB"},
                                                        {64 << 10, "64 KiB to 1 MiB"},
                                                        {1 << 20, "over 1 MiB"}});

/// The places of the files that have tokens, under their class's variant. Files are told apart only
/// in a plain trial, and only where sizes differ.
std::vector<std::pair<Variant, std::vector<uint32_t>>> files_by_size(const Trial& trial) {
  std::map<size_t, std::vector<uint32_t>> classes;
  for (uint32_t place = 0; place < trial.job.files.size(); ++place) {
    const SourceFile& file = *trial.job.files[place];
    const auto after =
        std::ranges::upper_bound(size_classes, file.text.view().size(), {}, &SizeClass::from);
    if (!file.tokens.empty()) classes[after - size_classes.begin() - 1].push_back(place);
  }
  std::vector<std::pair<Variant, std::vector<uint32_t>>> variants;
  if (classes.size() == 1 || !trial.plain()) return variants;
  variants.reserve(classes.size());
  for (auto& [size, places] : classes) {
    variants.emplace_back(Variant{{"file_size", std::string(size_classes[size].name)}},
                          std::move(places));
  }
  return variants;
}

/// A trial's workloads, and the draws that they refer to.
class Syllabus {
 public:
  explicit Syllabus(const Trial& trial) {
    const Draws& whole = draws_.emplace_back(trial.job, trial.oracle);
    const Study study = trial.oracle.study();
    if (study == Study::children) workloads = children_workloads(whole);
    if (study == Study::spans) {
      workloads = span_workloads(whole);
      // Scenarios come last: the editor's reparses leave the resident heap in another order.
      for (const Scenario scenario : trial.plan.scenarios) {
        workloads.push_back(scenario_workload(scenario, trial.job, trial.oracle, whole, false));
      }
    }
    if (study == Study::indexes) {
      workloads = index_workloads(whole, {});
      for (const auto& [variant, places] : files_by_size(trial)) {
        std::ranges::move(
            index_workloads(draws_.emplace_back(trial.job, trial.oracle, places), variant),
            std::back_inserter(workloads));
      }
    }
  }
  Syllabus(const Syllabus&) = delete;
  Syllabus& operator=(const Syllabus&) = delete;
  ~Syllabus() = default;

  std::vector<Workload> workloads;

 private:
  std::deque<Draws> draws_;
};

void weigh_variants(Trial& trial) {
  const Study study = trial.oracle.study();
  if (study == Study::children) weigh_by_children(trial);
  if (study == Study::spans) {
    const Draws draws(trial.job, trial.oracle);
    for (const Scenario scenario : trial.plan.scenarios) {
      trial.announce("weighing scenarios", 0.3);
      weigh_peak(trial, scenario_workload(scenario, trial.job, trial.oracle, draws, true));
    }
  }
  if (study == Study::indexes) {
    for (const auto& [variant, places] : files_by_size(trial)) weigh_files(trial, places, variant);
  }
}

void hold(Trial& trial) {
  const Meters& meters = trial.plan.meters;
  const bool under_tools = trial.plain() && trial.plan.allocator == Allocator::glibc;
  weigh_and_check(trial);
  if (meters.heap) weigh_variants(trial);
  if (meters.heaptrack && under_tools) witness_with_heaptrack(trial);
  if (meters.resident && trial.plain()) measure_residence(trial);
  const Syllabus syllabus(trial);
  if (meters.instructions && under_tools) count_workloads(trial, syllabus.workloads);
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
    for (const SourceFile& file : corpus.files) {
      files_.push_back(&file);
      if (replayed_) continue;
      // Its stacks grow here, so that under the meter and on the clock they never do.
      parser_.start(*file.language, file.text.view(), file.tokens);
      while (!parser_.advance().empty()) {
      }
    }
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
    hold(trial);
    std::ranges::move(trial.close(), std::back_inserter(rows));
  }
  return rows;
}

void serve_counts(const Channel& parent, const RunPlan& plan, const Corpus& corpus, Study study,
                  int dumps) {
  FrontEnd front_end(corpus);
  const Trial trial(plan, corpus, front_end.job(plan.settings), study);
  serve_counts(parent, trial, Syllabus(trial).workloads, dumps);
}

}  // namespace locbench
