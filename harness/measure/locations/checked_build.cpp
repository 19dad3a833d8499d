#include "harness/measure/locations/checked_build.hpp"

#include <fmt/format.h>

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

/// On a very large corpus, the budget is less than the items' due.
constexpr double most_check_seconds = 25;
constexpr uint64_t items_in_a_part = 50000;

double due_check_seconds(uint64_t items) {
  return check_seconds + check_seconds_per_item * static_cast<double>(items);
}
double check_budget(uint64_t items) {
  return std::min(due_check_seconds(items), most_check_seconds);
}

bool is_built_in_parts(const StudyRun& run, const Subject& subject) {
  return can_release_items(subject) && run.is_too_large(subject);
}

using Check = std::function<void(const Subject&, const Instance&, Checker&)>;

/// Of the files from `first` up to but not including `end`. They get their share of the budget.
CheckReport report_of(const StudyRun& run, const Subject& subject, const Instance& instance,
                      const Check& check, uint32_t first, uint32_t end) {
  const uint64_t items = run.corpus.tokens + run.corpus.nodes;
  const Job part{run.job.files.subspan(first, end - first)};
  uint64_t own_items = 0;
  for (const SourceFile* file : part.files) own_items += file->tokens.size() + file->nodes.size();
  const TextWithheld withheld(part, subject.about.needs);
  Checker checker(run.job, {check_budget(items) * per(own_items, items),
                            items <= items_probed_in_full ? 1 : probe_stride,
                            static_cast<uint32_t>(1 + items / items_with_costly_queries),
                            subject.about.lossy, first, end});
  check(subject, instance, checker);
  if (!checker.report.mismatch.empty()) throw WrongAnswer(checker.report.mismatch);
  return checker.report;
}

/// Builds, checks and releases some files at a time, so that they are never all in memory.
std::unique_ptr<Instance> build_in_parts(const StudyRun& run, const SubjectState& state,
                                         const Check& check, const HeapMeter& meter,
                                         CheckReport& report) {
  const Job& job = run.job;
  auto layout = state.subject->make<LayoutInstance>(job);
  for (uint32_t first = 0, end = 0; first < job.files.size(); first = end) {
    for (uint64_t items = 0; end < job.files.size() && items < items_in_a_part; ++end) {
      layout->build(end);
      layout->build_lazy_tables(end);
      items += job.files[end]->tokens.size() + job.files[end]->nodes.size();
    }
    {
      const HeapMeter::Pause pause;
      const CheckReport part = report_of(run, *state.subject, *layout, check, first, end);
      report = {report.items + part.items, report.checked + part.checked,
                report.wrong + part.wrong};
    }
    const auto release = [&] {
      for (uint32_t file = first; file < end; ++file) layout->release_items(file);
    };
    // By reference, or the std::function would allocate under the meter.
    meter.release_uncounted(std::cref(release));
  }
  return layout;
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
  CheckReport report;
  const bool in_parts = is_built_in_parts(run, subject);
  auto [reading, instance] = [&]() -> std::pair<HeapReading, Instance*> {
    if (!in_parts) return read_build(run, subject, build, meter);
    Instance* built = build_in_parts(run, state, check, meter, report).release();
    return {{meter.figures(), meter.sites()}, built};
  }();
  if (!in_parts && !subject.is_baseline && !state.unchecked) {
    report = report_of(run, subject, *instance, check, 0, run.job.files.size());
  }
  update_retained(reading, meter);
  const auto* layout = dynamic_cast<const LayoutInstance*>(instance);
  return {reading,      meter.spare_bytes(), layout ? layout->item_counts() : ItemCounts{},
          report.items, report.checked,      report.wrong};
}

void add_size_rows(StudyRun& run, const MeasuredSubject& one, std::span<const BytesPer> quotients) {
  const auto& [state, own, baseline] = one;
  const HeapFigures heap = own.heap - baseline.heap;
  add_heap_rows(run, *state, heap);
  // jemalloc's own counters see the releases.
  if (!is_built_in_parts(run, *state->subject)) add_jemalloc_rows(run, *state, own, baseline);
  run.add(*state, "text_bytes", state->subject->about.needs.text ? run.corpus.bytes : 0);
  for (const auto& [metric, units] : quotients) run.add(*state, metric, per(heap.bytes, units));
  if (const auto overflows = own.counts.overflows) {
    run.add(*state, "overflow_share", per(*overflows, run.corpus.tokens + run.corpus.nodes));
  }
}

void add_check_rows(StudyRun& run, const SubjectState& state, const CheckedBuild& own) {
  Verdict verdict;
  if (own.checked < own.items) {
    verdict = {Status::sampled,
               fmt::format("{}: checked on {} of {} items",
                           state.slow ? "slow on this corpus" : "a very large corpus", own.checked,
                           own.items)};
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
    const uint64_t items = run.corpus.tokens + run.corpus.nodes;
    state.slow = own.checked < own.items &&
                 per(own.checked, own.items) <= check_budget(items) / due_check_seconds(items);
    measured.push_back({&state, own, baseline});
    if (run.plan.meters.heap) add_size_rows(run, measured.back(), quotients);
    if (!state.subject->is_baseline) add_check_rows(run, state, own);
  }
  if (run.plan.meters.heap && run.plain()) add_byte_breakdown(run, measured);
  return measured;
}

}  // namespace locbench
