// Instruction counts: each benchmark once, on the first batch of its timed rounds.
#pragma once

#include "harness/measure/engine/study.hpp"
#include "harness/measure/meters/child.hpp"

namespace locbench {

/// Starts this program again under callgrind, and adds its counts as rows.
void count_instructions(StudyRun& run, const Suite& suite);

/// That process. It counts for one subject after another, until the parent ends it.
[[noreturn]] void serve_counts(const Channel& parent, const StudyRun& run, const Suite& suite,
                               int dumps);

}  // namespace locbench
