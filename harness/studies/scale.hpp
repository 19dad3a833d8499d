// One build under the heap meter, in a fresh process, so that no contender sees another's heap.
#pragma once

#include <type_traits>

#include "harness/meters/allocator.hpp"
#include "harness/meters/heap_meter.hpp"
#include "harness/studies/reply.hpp"
#include "harness/studies/trial.hpp"

namespace locbench {

struct Weighing {
  HeapFigures heap;
  SiteTable sites;
  int64_t spare_bytes = 0;
  JemallocCounters::Bytes jemalloc;
  Census census;
  uint64_t items = 0;
  uint64_t checked = 0;
  uint64_t wrong = 0;
};

/// Throws WrongAnswer if memory was taken past the meter.
void refuse_bypass(const Bypass& bypass);

/// What `scale` makes of a new meter. Empty for a subject that has failed, or fails now.
template <class Scale, class Figures = std::invoke_result_t<Scale, const HeapMeter&>>
Figures under_meter(const Trial& trial, Subject& subject, const Scale& scale) {
  if (!subject.running()) return {};
  Child child([&](Channel& parent) {
    reply_with(parent, [&] {
      const HeapMeter meter(trial.plan.jemalloc_classes);
      Figures figures = scale(meter);
      refuse_bypass(meter.bypass());
      return figures;
    });
  });
  auto reply = request<Figures>(child, trial.plan.time_limit);
  subject.verdict = std::move(reply.verdict);
  return std::move(reply.payload);
}

/// The process ends next, so what is built is never freed.
Contender& built(const Entry& entry, const Job& job);

/// Builds, and holds the meter against jemalloc's own counters where that is the allocator.
Weighing weigh_build(const Trial& trial, Subject& subject, const Job& job);

/// The same, and checks the answers. What queries build lazily is retained too.
Weighing weigh_checked(const Trial& trial, Subject& subject);

/// The job without its files. Where bytes don't count above `none`, that build is the floor.
inline Job without_files(const Job& job) { return {{}, job.settings}; }

/// Without the floor no figure can be given, so this throws if it is that and has failed.
void require_floor(const Subject& subject);

}  // namespace locbench
