// Runs the scripts that stand between this program and other runtimes.
#pragma once

#include <filesystem>
#include <string>

#include "harness/measure/processes/tool.hpp"

namespace locbench {

/// The folder that holds `scripts/` and the data that it needs: `share/locbench` of an installed
/// program, or else the checkout or the package that it was built from.
std::filesystem::path home_folder();

/// Where `fetch parsers` puts the exporters and the packages that they import.
std::filesystem::path fetched_parsers();

/// The command for one of our Python packages.
Command python_module(const std::string& name);

/// Gives the script's standard output. Its standard error is ours. If it fails, this throws: an
/// InputError for status 2.
std::string run_script(const Command& command, const std::string& input);

}  // namespace locbench
