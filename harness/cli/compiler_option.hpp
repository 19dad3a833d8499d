// What `run --compiler` sets, and what the results say of each layout for the report to price it.
#pragma once

#include "harness/cli/selection.hpp"
#include "harness/results/results.hpp"

namespace locbench {

/// Throws InputError.
CompilerDescription read_compiler_option(const std::string& file_or_preset, bool has_own_modules);

/// The setting that the description gives. Throws InputError if its option was given another.
std::string described_setting(std::string_view option, const std::optional<std::string>& given,
                              std::string_view key, std::string_view described);

/// Makes the plan measure the present layout. Throws InputError if it can't give advice.
void add_compiler(RunPlan& plan, const CompilerDescription& compiler);

std::vector<SubjectFacts> subject_facts(const RunPlan& plan);

}  // namespace locbench
