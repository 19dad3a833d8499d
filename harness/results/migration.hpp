// All that is known of the results of earlier releases.
#pragma once

#include "harness/results/results.hpp"

namespace locbench {

/// Changes when a figure is measured in another way under its old name. Results without the key are
/// of method 1.
inline constexpr uint64_t method_version = 3;

/// The method that last changed how this row's figure is measured. Figures compare only within one.
uint64_t method_of(const Row& row, const Results& results);

/// Of the rows that `migrate` adds. They serve the advice, and the gate passes over them.
inline constexpr std::string_view migrated_origin = "migrated";

/// Works out what method 1 didn't record of a span layout: what it embeds, and what lies outside.
void migrate(Results& results);

}  // namespace locbench
