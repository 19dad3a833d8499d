// The check of a user's layout before it is measured. A corpus seldom has the inputs that break
// one.
#pragma once

#include <chrono>

#include "harness/measure/subjects/subject.hpp"
#include "harness/results/row.hpp"

namespace locbench {

/// Runs the edge cases in a fork. If the layout fails only for want of something that it doesn't
/// declare, the reason names that need.
Verdict verdict_on_edge_cases(const Subject& layout, std::chrono::seconds limit);

}  // namespace locbench
