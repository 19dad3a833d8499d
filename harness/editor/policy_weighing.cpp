#include "harness/editor/policy_weighing.hpp"

#include <fmt/format.h>

#include "harness/editor/owners.hpp"
#include "harness/editor/servers.hpp"
#include "harness/editor/timeline.hpp"
#include "harness/studies/scale.hpp"
#include "harness/studies/weighing.hpp"

namespace locbench {
namespace {

/// A subject whose session takes longer under the meter is not timed.
constexpr std::chrono::seconds longest_session{10};

struct Replay {
  HeapFigures heap;
  Server::Work work;
  int64_t text_bytes = 0;
  bool slow = false;
  std::vector<Reading> readings;
  std::vector<OwnerFigures> owners;

  auto parts() { return std::tie(heap, work, text_bytes, slow, readings, owners); }
};

Replay replay(const Trial& trial, const Entry& entry, const Job& job,
              std::span<const uint64_t> answers, bool surveyed, const HeapMeter& meter) {
  const Session& session = *job.session;
  Replay replay;
  ServerContender* contender = nullptr;
  {
    // The process ends next, so it is never freed.
    const HeapMeter::Pause pause;
    contender = static_cast<ServerContender*>(entry.make(job).release());
    replay.readings.reserve(session.steps.size());
  }
  const auto start = std::chrono::steady_clock::now();
  Server& server = contender->start(job);
  for (const Step& step : session.steps) {
    const size_t number = replay.readings.size();
    if (server.serve(step) != answers[number] && contender->kind.exact) {
      throw WrongAnswer(
          fmt::format("{}:{}:{}: under {}, the answer to request {} ({}) is not the oracle's",
                      session.project->files[step.file].versions[0].source->uri,
                      raw(step.position.line), raw(step.position.column), session.policy.name,
                      number, request_names[raw(step.request)]));
    }
    replay.readings.push_back({meter.figures().bytes, meter.take_peak()});
  }
  replay.heap = meter.figures();
  replay.work = server.work();
  replay.text_bytes = entry.about.needs.text ? server.text_bytes() : 0;
  replay.slow = std::chrono::steady_clock::now() - start > longest_session;
  if (surveyed) {
    replay.owners = survey_owners(meter, server.shelf(), trial.plan.time_limit,
                                  [&](Lister lister) { server.list(lister); });
  }
  return replay;
}

void add_effect(Trial& trial, const Subject& subject, const Variant& variant, const Replay& own,
                const Replay& keep_all) {
  int64_t effect = 0;
  for (size_t at = 0; at < std::min(own.readings.size(), keep_all.readings.size()); ++at) {
    effect = std::max(effect, std::abs(own.readings[at].live - keep_all.readings[at].live));
  }
  trial.add(subject, "effect_bytes", "B", variant).value = effect;
  trial.add(subject, "retained_share", "share", variant).value =
      per(static_cast<double>(own.heap.bytes), keep_all.heap.bytes);
}

void add_rows(Trial& trial, const Subject& subject, const Build& build, const Replay& own) {
  const auto& [variant, job] = build;
  for (Row& row : add_heap_rows(trial, subject, own.heap, variant)) {
    const bool peak = row.metric == "peak_bytes";
    if (!peak && row.metric != "retained_bytes") continue;
    row.series = series_of(own.readings, peak);
    const Policy& policy = job.session->policy;
    if (policy.entries) row.notes["most_entries"] = static_cast<int64_t>(*policy.entries);
    if (policy.bytes) row.notes["most_bytes"] = static_cast<int64_t>(*policy.bytes);
  }
  trial.add(subject, "text_bytes", "B", variant).value = own.text_bytes;
  trial.add(subject, "checks", "files", variant).value = own.work.checks;
  trial.add(subject, "rechecks", "files", variant).value = own.work.rechecks;
  trial.add(subject, "reparses", "files", variant).value = own.work.reparses;
  add_owner_rows(trial, subject, own.owners, variant);
}

}  // namespace

void weigh_policies(Trial& trial, Subject& subject, std::span<const Build> builds,
                    std::span<const uint64_t> answers) {
  const bool heap = trial.plan.meters.heap;
  Replay keep_all;
  for (const Build& build : builds) {
    const bool first = &build == &builds.front();
    const Replay own = under_meter(trial, subject, [&](const HeapMeter& meter) {
      return replay(trial, *subject.entry, build.job, answers,
                    heap && (first || &build == &builds.back()), meter);
    });
    subject.slow |= own.slow;
    if (first) keep_all = own;
    if (!heap) {
      trial.add(subject, "rechecks", "files", build.variant).value = own.work.rechecks;
      continue;
    }
    add_rows(trial, subject, build, own);
    if (!first) add_effect(trial, subject, build.variant, own, keep_all);
    if (trial.plan.allocator == Allocator::jemalloc) {
      add_jemalloc_rows(trial, subject, weigh_build(trial, subject, build.job),
                        weigh_build(trial, subject, without_files(trial.job)), build.variant);
    }
  }
}

}  // namespace locbench
