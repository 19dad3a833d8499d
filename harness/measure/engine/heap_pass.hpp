// Work under the heap meter. Each build has a fresh process, so that no subject sees another's
// heap.
#pragma once

#include <type_traits>

#include "harness/measure/engine/benchmark.hpp"
#include "harness/measure/engine/reply.hpp"
#include "harness/measure/meters/heap_meter.hpp"

namespace locbench {

struct HeapReading {
  HeapFigures heap;
  SiteTable sites;
  JemallocCounters::Bytes jemalloc;
};

/// Throws WrongAnswer if memory was taken past the meter.
void refuse_bypass(const Bypass& bypass);

/// What `measure` makes of a new meter, for each of the subjects. Empty for one that has failed, or
/// fails now.
template <class Measure>
auto each_under_heap_meter(const StudyRun& run, std::span<SubjectState* const> states,
                           const Measure& measure) {
  return in_children(run, states, [&](const SubjectState& state) {
    const HeapMeter meter;
    auto figures = measure(state, meter);
    refuse_bypass(meter.bypass());
    return figures;
  });
}

/// The same for one subject.
template <class Measure, class Figures = std::invoke_result_t<Measure, const HeapMeter&>>
Figures under_heap_meter(const StudyRun& run, SubjectState& state, const Measure& measure) {
  const auto own = [&](const SubjectState& /*state*/, const HeapMeter& meter) {
    return measure(meter);
  };
  return std::move(each_under_heap_meter(run, std::array{&state}, own)[0]);
}

/// Under the meter: builds, and holds the meter against jemalloc's own counters where that is the
/// allocator. The process ends next, so the instance is never freed.
std::pair<HeapReading, Instance*> read_build(const StudyRun& run, const Subject& subject,
                                             const Builder& build, const HeapMeter& meter);

/// The same in a process of its own.
HeapReading measure_build(const StudyRun& run, SubjectState& state, const Builder& build);

/// Gives the rows, which last until another is added.
std::span<Row> add_heap_rows(StudyRun& run, const SubjectState& state, const HeapFigures& heap,
                             const Variant& variant = {});

/// Only where jemalloc is this process's allocator.
void add_jemalloc_rows(StudyRun& run, const SubjectState& state, const HeapReading& own,
                       const HeapReading& baseline, const Variant& variant = {});

inline int64_t footprint_of(const HeapFigures& heap, Allocator allocator) {
  return allocator == Allocator::glibc ? heap.glibc_bytes : heap.jemalloc_bytes;
}

/// Throws if the figures count from this subject, and it has failed.
void require_baseline(const StudyRun& run, const SubjectState& state);

}  // namespace locbench
