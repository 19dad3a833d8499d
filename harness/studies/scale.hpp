// One build under the heap meter, in a fresh process, so that no contender sees another's heap.
#pragma once

#include <functional>

#include "harness/meters/allocator.hpp"
#include "harness/meters/heap_meter.hpp"
#include "harness/studies/trial.hpp"

namespace locbench {

struct Weighing {
  HeapFigures heap;
  Sites sites;
  int64_t spare_bytes = 0;
  JemallocCounters::Bytes jemalloc;
  Census census;
  uint64_t items = 0;
  uint64_t checked = 0;
  uint64_t wrong = 0;
};

using Scale = std::function<Weighing(const HeapMeter&)>;

/// All zeros for a subject that has failed, or fails now.
Weighing weigh(const Trial& trial, Subject& subject, const Scale& scale);

/// The process ends next, so what is built is never freed.
Contender& built(const Entry& entry, const Job& job);

/// Builds, and holds the meter against jemalloc's own counters where that is the allocator.
Weighing weigh_build(const Trial& trial, Subject& subject, const Job& job);

/// The same, and checks the answers. What queries build lazily is retained too.
Weighing weigh_checked(const Trial& trial, Subject& subject);

/// The job without its files. For a line index, that build is the floor.
inline Job without_files(const Job& job) { return {{}, job.settings}; }

/// Without the floor no figure can be given, so this throws if it is that and has failed.
void require_floor(const Subject& subject);

}  // namespace locbench
