// What heaptrack and the kernel say of the same build that the heap meter measures.
#pragma once

#include "harness/measure/engine/study.hpp"

namespace locbench {

/// Keeps each trace. A subject fails if heaptrack and the meter disagree about it.
void cross_check_with_heaptrack(StudyRun& run, const Build& build);

/// Peak resident memory and page faults.
void measure_resident_memory(StudyRun& run, const Build& build);

/// A regular expression for the names of the files in which a study's traces are kept.
std::string trace_names(std::string_view study);

}  // namespace locbench
