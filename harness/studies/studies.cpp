#include "harness/studies/studies.hpp"

#include <deque>
#include <map>

#include "corpora/front_end/parser.hpp"
#include "harness/studies/rounds.hpp"
#include "harness/studies/weighing.hpp"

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

/// The places of the files that have tokens, by their class.
std::map<size_t, std::vector<uint32_t>> files_by_size(const Job& job) {
  std::map<size_t, std::vector<uint32_t>> classes;
  for (uint32_t place = 0; place < job.files.size(); ++place) {
    const SourceFile& file = *job.files[place];
    const auto after =
        std::ranges::upper_bound(size_classes, file.text.view().size(), {}, &SizeClass::from);
    if (!file.tokens.empty()) classes[after - size_classes.begin() - 1].push_back(place);
  }
  return classes;
}

void study_spans(Trial& trial) {
  const Draws draws(trial.job, trial.oracle);
  std::vector<Workload> workloads = span_workloads(draws);
  // Scenarios come last: the editor's reparses leave the resident heap in another order.
  for (const Scenario scenario : trial.plan.scenarios) {
    workloads.push_back(scenario_workload(scenario, trial.job, trial.oracle, draws, false));
    if (!trial.plan.heap) continue;
    trial.announce("weighing scenarios", 0.3);
    weigh_peak(trial, scenario_workload(scenario, trial.job, trial.oracle, draws, true));
  }
  if (trial.plan.time) time_workloads(trial, workloads);
}

void study_children(Trial& trial) {
  const Draws draws(trial.job, trial.oracle);
  if (trial.plan.heap) weigh_by_children(trial);
  if (trial.plan.time) time_workloads(trial, children_workloads(draws));
}

/// Files are told apart by size only in the run's own encoding, and only where sizes differ.
void study_indexes(Trial& trial) {
  std::deque<Draws> draws{Draws(trial.job, trial.oracle)};
  std::vector<Workload> workloads = index_workloads(draws.back(), {});
  auto classes = files_by_size(trial.job);
  if (classes.size() == 1 || trial.job.settings.encoding != trial.plan.settings.encoding) {
    classes.clear();
  }
  for (const auto& [size, places] : classes) {
    const Variant variant{{"file_size", std::string(size_classes[size].name)}};
    if (trial.plan.heap) weigh_files(trial, places, variant);
    std::ranges::move(index_workloads(draws.emplace_back(trial.job, trial.oracle, places), variant),
                      std::back_inserter(workloads));
  }
  if (trial.plan.time) time_workloads(trial, workloads);
}

/// Each study once, and the line indexes in the other encodings too.
std::vector<std::pair<Study, Encoding>> trials_of(std::span<const Study> studies, Encoding own) {
  std::vector<std::pair<Study, Encoding>> trials;
  for (const Study study : studies) {
    trials.emplace_back(study, own);
    for (const Encoding other : {Encoding::utf8, Encoding::utf16, Encoding::utf32}) {
      if (study == Study::indexes && other != own) trials.emplace_back(study, other);
    }
  }
  return trials;
}

}  // namespace

std::vector<Row> run_studies(const RunPlan& plan, std::span<const Study> studies,
                             const Corpus& corpus) {
  std::vector<const SourceFile*> files;
  Parser parser;
  for (const SourceFile& file : corpus.files) {
    files.push_back(&file);
    // Its stacks grow here, so that under the meter and on the clock they never do.
    parser.start(*file.language, file.text.view(), file.tokens);
    while (!parser.advance().empty()) {
    }
  }
  std::vector<Row> rows;
  const auto trials = trials_of(studies, plan.settings.encoding);
  for (size_t done = 0; done < trials.size(); ++done) {
    const auto [study, encoding] = trials[done];
    RunPlan part = plan;
    part.progress = [&](std::string_view step, double share) {
      plan.progress(step, (static_cast<double>(done) + share) / static_cast<double>(trials.size()));
    };
    Job job{files, plan.settings, corpus.replayed ? nullptr : &parser};
    job.settings.encoding = encoding;
    Variant variant;
    if (encoding != plan.settings.encoding) variant["encoding"] = encoding_names[raw(encoding)];
    Trial trial(part, corpus, job, study, variant);
    weigh_and_check(trial);
    std::array{study_spans, study_children, study_indexes}[raw(study)](trial);
    std::ranges::move(trial.close(), std::back_inserter(rows));
  }
  return rows;
}

}  // namespace locbench
