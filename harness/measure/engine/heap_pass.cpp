#include "harness/measure/engine/heap_pass.hpp"

#include <fmt/format.h>

#include "harness/measure/engine/study.hpp"

namespace locbench {
namespace {

/// Room for a counter or a guard variable, and none for a table.
constexpr uint64_t static_bytes_allowed = 64;

}  // namespace

void refuse_bypass(const Bypass& bypass) {
  if (bypass.function != nullptr) {
    throw WrongAnswer(
        fmt::format("takes memory with {}, which the heap meter can't charge to it; "
                    "use operator new",
                    bypass.function));
  }
  if (bypass.static_bytes > static_bytes_allowed) {
    throw WrongAnswer(
        fmt::format("keeps {} bytes in static storage, which the heap meter can't "
                    "charge to it; keep them in the store",
                    bypass.static_bytes));
  }
}

std::pair<HeapReading, Instance*> read_build(const StudyRun& run, const Subject& subject,
                                             const Builder& build, const HeapMeter& meter) {
  const JemallocCounters counters;
  Instance* instance = build(subject).release();
  const HeapReading reading{meter.figures(), meter.sites(), counters.read()};
  const JemallocCounters::Bytes ours{reading.heap.jemalloc_allocated_bytes,
                                     reading.heap.jemalloc_bytes};
  if (run.plan.allocator == Allocator::jemalloc && reading.jemalloc != ours) {
    throw WrongAnswer(fmt::format(
        "jemalloc counts {} bytes allocated and {} retained, where the heap meter's requests come "
        "to {} and {}; {}",
        reading.jemalloc.allocated, reading.jemalloc.retained, ours.allocated, ours.retained,
        past_the_meter));
  }
  return {reading, instance};
}

HeapReading measure_build(const StudyRun& run, SubjectState& state, const Builder& build) {
  return under_heap_meter(run, state, [&](const HeapMeter& meter) {
    return read_build(run, *state.subject, build, meter).first;
  });
}

std::span<Row> add_heap_rows(StudyRun& run, const SubjectState& state, const HeapFigures& heap,
                             const Variant& variant) {
  const size_t first = run.rows.size();
  run.add(state, "retained_bytes", heap.bytes, variant);
  run.add(state, "retained_blocks", heap.blocks, variant);
  run.add(state, "footprint_bytes", footprint_of(heap, run.plan.allocator), variant);
  // Where jemalloc gets no run of its own, its size classes still give the footprint.
  if (!run.plan.uses(Allocator::jemalloc)) {
    run.add(state, "footprint_bytes", heap.jemalloc_bytes, variant).runtime = "jemalloc";
  }
  run.add(state, "allocated_bytes", heap.allocated_bytes, variant);
  run.add(state, "allocations", heap.allocations, variant);
  run.add(state, "peak_bytes", heap.peak_bytes, variant);
  return std::span(run.rows).subspan(first);
}

void add_jemalloc_rows(StudyRun& run, const SubjectState& state, const HeapReading& own,
                       const HeapReading& baseline, const Variant& variant) {
  if (run.plan.allocator != Allocator::jemalloc) return;
  run.add(state, "jemalloc_allocated_bytes", own.jemalloc.allocated - baseline.jemalloc.allocated,
          variant);
  run.add(state, "jemalloc_retained_bytes", own.jemalloc.retained - baseline.jemalloc.retained,
          variant);
}

void require_baseline(const StudyRun& run, const SubjectState& state) {
  if (run.study.counts_above_baseline && state.subject->is_baseline && !state.running()) {
    throw std::runtime_error("none, from which all figures count: " + state.verdict.reason);
  }
}

}  // namespace locbench
