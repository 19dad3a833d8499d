// Holds results against design rules.
#pragma once

#include <vector>

#include "harness/results/gate/findings.hpp"
#include "harness/results/gate/measurements.hpp"
#include "harness/results/gate/rule.hpp"

namespace locbench::gate {

/// A finding for each row of each rule. `strict` fails the inconclusive. Throws InputError for a
/// rule that matches nothing.
Findings check(const std::vector<Rule>& rules, const Measurements& results, bool strict);

}  // namespace locbench::gate
