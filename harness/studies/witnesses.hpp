// What others say of the same build that the heap meter weighs: heaptrack, and the kernel.
#pragma once

#include "harness/studies/syllabus.hpp"

namespace locbench {

/// Keeps each trace. A subject fails if heaptrack and the meter disagree about it.
void witness_with_heaptrack(Trial& trial, const Build& build);

/// Peak resident memory and page faults.
void measure_residence(Trial& trial, const Build& build);

}  // namespace locbench
