// The passes of a study run that follow the heap's: the cross-checks, instructions and time.
#pragma once

#include <vector>

#include "harness/measure/engine/study.hpp"
#include "harness/measure/processes/child.hpp"

namespace locbench {

/// Keeps each trace. A subject fails if heaptrack and the meter disagree about it.
void cross_check_with_heaptrack(StudyRun& run, const Build& build);

/// Peak resident memory and page faults.
void measure_resident_memory(StudyRun& run, const Build& build);

/// A regular expression for the names of the files in which a study's traces are kept.
std::string trace_names(std::string_view study);

/// Starts this program again under callgrind, and adds its counts as rows.
void count_instructions(StudyRun& run, const Suite& suite);

/// That process. It counts for one subject after another, until the parent ends it.
[[noreturn]] void serve_counts(const Channel& parent, const StudyRun& run, const Suite& suite,
                               int dumps);

/// Times the suite's benchmarks, with two workers for each subject, and adds their rows.
void time_benchmarks(StudyRun& run, const Suite& suite);

/// The order of workers in a round. Every second round runs the one before it backwards, and each
/// pair starts one further on, so that no worker always follows the same one.
std::vector<size_t> worker_order(size_t workers, size_t round);

}  // namespace locbench
