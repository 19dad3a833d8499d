#include "harness/studies/trial.hpp"

#include <fmt/format.h>

namespace locbench {
namespace {

/// Whether the front end's work is in it.
bool is_of_building(std::string_view metric) {
  return std::ranges::any_of(
      std::array{"lex_", "parse_", "build_", "total_", "session_", "request_"},
      [&](const char* phase) { return metric.starts_with(phase); });
}

}  // namespace

Verdict Subject::fitness_for(const Workload& workload) const {
  if (mute && (workload.count > 0 || workload.variant.contains("scenario"))) {
    return {Status::unverified, std::string(mute_reason)};
  }
  if (slow && workload.variant.contains("scenario")) {
    return {Status::limit, "too slow on this corpus for a whole scenario"};
  }
  if (slow && workload.variant.contains("policy")) {
    return {Status::limit, "its session is too long to be replayed in rounds"};
  }
  if (entry->floor && workload.count > 0) return {Status::unsupported, "it holds no locations"};
  return {};
}

Trial::Trial(const RunPlan& run, const Corpus& source, const Job& work, Study study,
             Variant variant)
    : plan(run),
      corpus(source),
      job(work),
      oracle(source, work.settings.encoding, study),
      variant_(std::move(variant)) {
  if (const Entry* floor = floor_of(study)) subjects.push_back({floor});
  for (const Entry* entry : plan.contenders) {
    if (entry->study != study || entry->floor) continue;
    Subject& subject = subjects.emplace_back(entry);
    subject.mute = source.tape && entry->about.needs.lexer;
    const std::string_view declined = entry->peer != nullptr ? entry->peer->declines(job) : "";
    if (!declined.empty()) subject.verdict = {Status::unsupported, std::string(declined)};
  }
}

void Trial::announce(std::string_view step, double share) const {
  std::string trial(study_names[raw(oracle.study())]);
  for (const auto& entry : variant_) trial += ", " + entry.second;
  plan.progress(fmt::format("{}: {}", trial, step), share);
}

Row& Trial::add(const Subject& subject, std::string_view metric, std::string_view unit,
                const Variant& variant) {
  Row& row = rows_.emplace_back();
  row.study = study_names[raw(oracle.study())];
  row.corpus = corpus.name;
  row.subject = subject.entry->about.name;
  row.runtime = allocator_names[raw(plan.allocator)];
  row.variant = variant_;
  row.variant.insert(variant.begin(), variant.end());
  row.metric = metric;
  row.unit = unit;
  if (corpus.tape && floor_of(oracle.study()) != nullptr && is_of_building(metric)) {
    row.notes["replay"] = true;
  }
  return row;
}

std::vector<Row> Trial::close() {
  for (const Subject& subject : subjects) {
    if (subject.running() && !subject.mute) continue;
    for (Row& row : rows_) {
      if (row.subject != subject.entry->about.name) continue;
      if (subject.running()) {
        if (row.verdict.has_figures()) row.verdict = {Status::unverified, std::string(mute_reason)};
        continue;
      }
      row.verdict = subject.verdict;
      row.value = {};
      row.spread.reset();
      row.timing.reset();
      row.series.clear();
    }
  }
  return std::move(rows_);
}

}  // namespace locbench
