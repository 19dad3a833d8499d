#include "harness/locations/checked_build.hpp"

#include <fmt/format.h>

#include "harness/locations/byte_breakdown.hpp"

namespace locbench {
namespace {

// The check's budget. On ordinary code the slowest layout that re-lexes needs a third of it.
constexpr double check_seconds = 3;
constexpr double check_seconds_per_item = 4e-6;
/// A prime, so that no pattern in the code is always missed.
constexpr uint32_t probe_stride = 31;
constexpr uint64_t items_probed_in_full = 20000;
/// A fixed number, since such a query may pass every child of the root.
constexpr uint64_t items_with_costly_queries = 100;

using Check = std::function<void(const Subject&, const Instance&, Checker&)>;

CheckReport report_of(const StudyRun& run, const Subject& subject, const Instance& instance,
                      const Check& check) {
  const uint64_t items = run.corpus.tokens + run.corpus.nodes;
  const TextWithheld withheld(run.job, subject.about.needs);
  Checker checker(
      run.job, {check_seconds + check_seconds_per_item * static_cast<double>(items),
                items <= items_probed_in_full ? 1 : probe_stride,
                static_cast<uint32_t>(1 + items / items_with_costly_queries), subject.about.lossy});
  check(subject, instance, checker);
  if (!checker.report.mismatch.empty()) throw WrongAnswer(checker.report.mismatch);
  return checker.report;
}

/// Reads what is live again. The check's own requests are no part of building.
void update_retained(HeapReading& reading, const HeapMeter& meter) {
  const HeapFigures live = meter.figures();
  reading.heap.bytes = live.bytes;
  reading.heap.blocks = live.blocks;
  reading.heap.glibc_bytes = live.glibc_bytes;
  reading.heap.jemalloc_bytes = live.jemalloc_bytes;
  for (size_t i = 0; i < reading.sites.size(); ++i) {
    const Site& now = meter.sites()[i];
    Site& site = reading.sites[i];
    site = {now.address, now.bytes, now.blocks, site.allocated_bytes, site.allocations};
  }
}

CheckedBuild build_and_check(const StudyRun& run, const SubjectState& state, const Builder& build,
                             const Check& check, const HeapMeter& meter) {
  const Subject& subject = *state.subject;
  auto [reading, instance] = read_build(run, subject, build, meter);
  const CheckReport report = subject.is_baseline || state.unchecked
                                 ? CheckReport{}
                                 : report_of(run, subject, *instance, check);
  update_retained(reading, meter);
  const auto* layout = dynamic_cast<const LayoutInstance*>(instance);
  return {reading,      meter.spare_bytes(), layout ? layout->item_counts() : ItemCounts{},
          report.items, report.checked,      report.wrong};
}

void add_size_rows(StudyRun& run, const MeasuredSubject& one, std::span<const BytesPer> quotients) {
  const auto& [state, own, baseline] = one;
  const HeapFigures heap = own.heap - baseline.heap;
  add_heap_rows(run, *state, heap);
  add_jemalloc_rows(run, *state, own, baseline);
  run.add(*state, "text_bytes", state->subject->about.needs.text ? run.corpus.bytes : 0);
  for (const auto& [metric, units] : quotients) run.add(*state, metric, per(heap.bytes, units));
  if (const auto overflows = own.counts.overflows) {
    run.add(*state, "overflow_share", per(*overflows, run.corpus.tokens + run.corpus.nodes));
  }
}

void add_check_rows(StudyRun& run, const SubjectState& state, const CheckedBuild& own) {
  Verdict verdict;
  if (state.slow) {
    verdict = {Status::sampled, fmt::format("slow on this corpus: checked on {} of {} items",
                                            own.checked, own.items)};
  }
  run.add(state, "checked_share", per(own.checked, own.items)).verdict = verdict;
  if (state.subject->about.lossy) {
    run.add(state, "wrong_share", per(own.wrong, own.checked)).verdict = verdict;
  }
}

}  // namespace

std::vector<MeasuredSubject> check_and_measure(StudyRun& run, const Build& build,
                                               const std::vector<BytesPer>& quotients,
                                               const Check& check) {
  CheckedBuild baseline;
  std::vector<MeasuredSubject> measured;
  std::vector<SubjectState*> states;
  for (SubjectState& state : run.subjects) {
    if (state.subject->peer == nullptr) states.push_back(&state);
  }
  run.announce_heap(run.subjects.at(0));
  const std::vector<CheckedBuild> builds =
      each_under_heap_meter(run, states, [&](const SubjectState& state, const HeapMeter& meter) {
        return build_and_check(run, state, build.full, check, meter);
      });
  for (const CheckedBuild& own : builds) {
    SubjectState& state = *states[&own - builds.data()];
    require_baseline(run, state);
    if (state.subject->is_baseline) baseline = own;
    if (build.empty) baseline = {measure_build(run, state, build.empty)};
    state.slow = own.checked < own.items;
    measured.push_back({&state, own, baseline});
    if (run.plan.meters.heap) add_size_rows(run, measured.back(), quotients);
    if (!state.subject->is_baseline) add_check_rows(run, state, own);
  }
  if (run.plan.meters.heap && run.plain()) add_byte_breakdown(run, measured);
  return measured;
}

}  // namespace locbench
