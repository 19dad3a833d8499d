// Results and rules from their files. Each function throws InputError with the file, the place and
// the cause.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/results/gate/measurements.hpp"
#include "harness/results/gate/rule.hpp"

namespace locbench::gate {

/// Passes over keys that it doesn't know, which a later locbench or another tool may add.
Measurements read_results(std::string_view text, const std::string& file);

/// Refuses keys that it doesn't know, since a misspelt one would loosen a rule in silence.
std::vector<Rule> read_rules(std::string_view text, const std::string& file);

}  // namespace locbench::gate
