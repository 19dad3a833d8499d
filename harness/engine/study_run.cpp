#include "harness/engine/study_run.hpp"

#include <fmt/format.h>

#include "harness/engine/study.hpp"
#include "harness/results/metrics.hpp"

namespace locbench {

std::vector<const Subject*> RunPlan::subjects_of(const Study& study) const {
  std::vector<const Subject*> own;
  if (study.baseline != nullptr) own.push_back(study.baseline);
  for (const Subject* subject : subjects) {
    if (subject->study == study.name && !subject->is_baseline) own.push_back(subject);
  }
  return own;
}

StudyRun::StudyRun(const RunPlan& run_plan, const Corpus& source, const Job& files,
                   const Study& own, Variant variant)
    : plan(run_plan), corpus(source), study(own), job(files), variant_(std::move(variant)) {
  for (const Subject* subject : plan.subjects_of(study)) {
    SubjectState& state = subjects.emplace_back(SubjectState{subject});
    state.unchecked = corpus.tape && subject->about.needs.lexer;
    if (const auto known = plan.verdicts.find(subject->about.name); known != plan.verdicts.end()) {
      state.verdict = known->second;
    }
    const std::string_view declined = subject->peer != nullptr ? subject->peer->declines(job) : "";
    if (!declined.empty()) state.verdict = {Status::unsupported, std::string(declined)};
  }
}

void StudyRun::announce(std::string_view step, double share) const {
  std::string name(study.name);
  for (const auto& entry : variant_) name += ", " + entry.second;
  plan.progress(fmt::format("{}: {}", name, step), share);
}

void StudyRun::announce_heap(const SubjectState& state) const {
  announce("checking answers and measuring the heap",
           0.3 * per(&state - subjects.data(), subjects.size()));
}

Row& StudyRun::add(const SubjectState& state, std::string_view metric, std::optional<Amount> value,
                   const Variant& variant) {
  Row key{std::string(study.name), corpus.name, std::string(state.subject->about.name),
          std::string(allocator_names[raw(plan.allocator)]), variant_};
  key.variant.insert(variant.begin(), variant.end());
  // A study without a baseline builds no tokens or nodes, and so replays none.
  if (corpus.tape && study.baseline != nullptr && metric_named(metric).front_end) {
    key.notes["replay"] = true;
  }
  return rows.emplace_back(key.with(metric, value));
}

void StudyRun::refuse(const Verdict& verdict) {
  for (SubjectState& state : subjects) {
    state.verdict = verdict;
    add(state, "retained_bytes");
  }
}

std::vector<Row> StudyRun::close() {
  for (const SubjectState& state : subjects) {
    for (Row& row : rows) {
      if (row.subject != state.subject->about.name) continue;
      if (!state.running()) {
        row.verdict = state.verdict;
        row.figure.reset();
        row.rounds = row.extra_rounds = {};
        row.series.clear();
      } else if (state.unchecked && row.verdict.has_figures()) {
        row.verdict = {Status::unverified, std::string(unchecked_reason)};
      }
    }
  }
  return std::move(rows);
}

}  // namespace locbench
