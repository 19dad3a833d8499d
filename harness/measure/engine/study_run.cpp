#include "harness/measure/engine/study_run.hpp"

#include <fmt/format.h>

#include "harness/measure/engine/study.hpp"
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
    : plan(run_plan),
      corpus(source),
      study(own),
      job(files),
      timed_job(files),
      variant_(std::move(variant)) {
  for (const Subject* subject : plan.subjects_of(study)) {
    SubjectState& state = subjects.emplace_back(SubjectState{subject});
    state.unchecked = corpus.tape && subject->about.needs.lexer;
    if (const auto known = plan.verdicts.find(subject->about.name); known != plan.verdicts.end()) {
      state.verdict = known->second;
    }
    const std::string_view declined = subject->peer != nullptr ? subject->peer->declines(job) : "";
    if (!declined.empty()) state.verdict = {Status::unsupported, std::string(declined)};
  }
  if (study.builds_whole_corpus) plan_memory();
}

void StudyRun::plan_memory() {
  const auto refusal = [&](std::string_view work, uint64_t bytes, std::string_view remedy) {
    return too_little_room(corpus, work, bytes, plan.room.most, remedy);
  };
  const std::vector<const Subject*> all = plan.subjects_of(study);
  for (const Subject* subject : all) {
    if (const uint64_t bytes = least_metered_bytes(*subject, job); bytes > plan.room.most) {
      throw refusal(fmt::format("counting the bytes of {}", subject->about.name), bytes,
                    "name other --layouts");
    }
  }
  if (!plan.meters.time || plan.room.most == UINT64_MAX) return;
  timed_files_ = files_to_time(all, job, plan.room.preferred, plan.seed);
  if (timed_files_.empty()) timed_files_ = files_to_time(all, job, plan.room.most, plan.seed);
  if (timed_files_.empty()) {
    throw refusal(fmt::format("timing {} subjects on even a sample of its files", all.size()),
                  least_timing_bytes(all, job), "use --meters heap, name fewer --layouts");
  }
  if (timed_files_.size() == job.files.size()) return;
  timed_job.files = timed_files_;
  uint64_t items = 0;
  for (const SourceFile* file : timed_files_) items += file->tokens.size() + file->nodes.size();
  timing = {Status::sampled, fmt::format("to fit in memory, timed on a seeded sample of {} of the "
                                         "{} files, with {:.1f}% of the items",
                                         timed_files_.size(), job.files.size(),
                                         100 * per(items, corpus.tokens + corpus.nodes))};
}

bool StudyRun::is_too_large(const Subject& subject) const {
  return study.builds_whole_corpus && metered_bytes(subject, job) > plan.room.preferred;
}

bool StudyRun::fit_together(std::span<SubjectState* const> states) const {
  if (states.size() == 1 || !study.builds_whole_corpus) return true;
  uint64_t bytes = 0;
  for (const SubjectState* state : states) {
    const Subject& subject = *state->subject;
    bytes +=
        is_too_large(subject) ? least_metered_bytes(subject, job) : metered_bytes(subject, job);
  }
  return bytes <= plan.room.preferred;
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

std::vector<Row> StudyRun::judged_rows() const {
  std::vector<Row> judged = rows;
  for (const SubjectState& state : subjects) {
    for (Row& row : judged) {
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
  return judged;
}

}  // namespace locbench
