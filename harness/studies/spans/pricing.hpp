// The rows from which the report prices a layout in a tree of the user's own item sizes.
#pragma once

#include "harness/measure/locations/checked_build.hpp"
#include "harness/studies/spans/oracle.hpp"

namespace locbench {

/// `measured` starts with the baseline.
void add_pricing_rows(StudyRun& run, const SpanOracle& oracle,
                      std::span<const MeasuredSubject> measured);

}  // namespace locbench
