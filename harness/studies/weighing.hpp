// The heap pass. Each build has a fresh process, so that no contender sees another's heap.
#pragma once

#include "harness/studies/scale.hpp"

namespace locbench {

/// Gives the rows, which last until another is added.
std::span<Row> add_heap_rows(Trial& trial, const Subject& subject, const HeapFigures& heap,
                             const Variant& variant = {});

void add_jemalloc_rows(Trial& trial, const Subject& subject, const Weighing& weighing,
                       const Weighing& floor, const Variant& variant = {});

/// Builds every subject under the heap meter and checks its answers. It comes before all else in a
/// trial, with or without the heap's rows: a subject that fails here is not measured further.
void weigh_and_check(Trial& trial);

/// Bytes for the nodes that have each number of named children.
void weigh_by_children(Trial& trial);

/// The bytes of line indexes for some of the files.
void weigh_files(Trial& trial, const std::vector<uint32_t>& places, const Variant& variant);

/// The peak heap of a scenario.
void weigh_peak(Trial& trial, const Workload& workload);

}  // namespace locbench
