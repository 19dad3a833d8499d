// Runs the scripts that stand between this program and other runtimes.
#pragma once

#include <filesystem>
#include <string>

#include "harness/meters/tool.hpp"

namespace locbench {

/// Where they are.
std::filesystem::path scripts_folder();

/// The command for one of our Python packages.
Command python_module(const std::string& name);

/// Gives the script's standard output. Its standard error is ours. If it fails, this throws: an
/// InputError for status 2.
std::string run_script(const Command& command, const std::string& input);

}  // namespace locbench
