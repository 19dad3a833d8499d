#include <fmt/format.h>

#include "harness/measure/engine/heap_pass.hpp"
#include "harness/studies/retention/heaps.hpp"
#include "harness/studies/retention/owners.hpp"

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

Replay replay(const StudyRun& run, const Subject& subject, const Session& session,
              std::span<const uint64_t> answers, bool with_owners, const HeapMeter& meter) {
  Replay replay;
  {
    const HeapMeter::Pause pause;
    replay.readings.reserve(session.steps.size());
  }
  const auto start = std::chrono::steady_clock::now();
  Server server(subject, session);
  for (const Step& step : session.steps) {
    const size_t number = replay.readings.size();
    if (server.serve(step) != answers[number] && subject.is_exact()) {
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
  replay.text_bytes = subject.about.needs.text ? server.text_bytes() : 0;
  replay.slow = std::chrono::steady_clock::now() - start > longest_session;
  if (with_owners) {
    replay.owners = measure_owners(meter, server.store(), run.plan.time_limit,
                                   [&](Lister lister) { server.list(lister); });
  }
  return replay;
}

void add_effect(StudyRun& run, const SubjectState& state, const Variant& variant, const Replay& own,
                const Replay& keep_all) {
  int64_t effect = 0;
  for (size_t at = 0; at < std::min(own.readings.size(), keep_all.readings.size()); ++at) {
    effect = std::max(effect, std::abs(own.readings[at].live - keep_all.readings[at].live));
  }
  run.add(state, "effect_bytes", effect, variant);
  run.add(state, "retained_share", per(own.heap.bytes, keep_all.heap.bytes), variant);
}

void add_rows(StudyRun& run, const SubjectState& state, const Variant& variant,
              const Policy& policy, const Replay& own) {
  for (Row& row : add_heap_rows(run, state, own.heap, variant)) {
    const bool peak = row.metric == "peak_bytes";
    if (!peak && row.metric != "retained_bytes") continue;
    row.series = series_of(own.readings, peak);
    if (policy.entries) row.notes["most_entries"] = static_cast<int64_t>(*policy.entries);
    if (policy.bytes) row.notes["most_bytes"] = static_cast<int64_t>(*policy.bytes);
  }
  run.add(state, "text_bytes", own.text_bytes, variant);
  run.add(state, "checks", own.work.checks, variant);
  run.add(state, "reparses", own.work.reparses, variant);
  add_owner_rows(run, state, own.owners, variant);
}

}  // namespace

void measure_policies(StudyRun& run, SubjectState& state, const std::deque<Session>& sessions,
                      std::span<const Build> builds, std::span<const uint64_t> answers) {
  const bool heap = run.plan.meters.heap;
  Replay keep_all;
  for (size_t i = 0; i < sessions.size(); ++i) {
    const auto& [variant, full, empty] = builds[i];
    const Replay own = under_heap_meter(run, state, [&](const HeapMeter& meter) {
      return replay(run, *state.subject, sessions[i], answers,
                    heap && (i == 0 || i + 1 == sessions.size()), meter);
    });
    state.slow |= own.slow;
    if (i == 0) keep_all = own;
    run.add(state, "rechecks", own.work.rechecks, variant);
    if (!heap) continue;
    add_rows(run, state, variant, sessions[i].policy, own);
    if (i > 0) add_effect(run, state, variant, own, keep_all);
    if (run.plan.allocator == Allocator::jemalloc) {
      add_jemalloc_rows(run, state, measure_build(run, state, full),
                        measure_build(run, state, empty), variant);
    }
  }
}

}  // namespace locbench
