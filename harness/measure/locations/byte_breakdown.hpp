// Where the bytes went: the parts of a footprint, and the classes of its objects.
#pragma once

#include <span>

#include "harness/measure/locations/checked_build.hpp"

namespace locbench {

void add_byte_breakdown(StudyRun& run, std::span<const MeasuredSubject> measured);

}  // namespace locbench
