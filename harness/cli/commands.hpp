// The commands. Each file of this folder that has one declares its options beside its code.
#pragma once

#include <functional>

#include "harness/measure/option.hpp"

namespace locbench {

inline constexpr int exit_failed = 1;
inline constexpr int exit_bad_input = 2;
/// A rule or a comparison failed.
inline constexpr int exit_gate_failed = 3;

struct Subcommand {
  std::string name;
  std::string summary;
  /// Printed after the options, as it stands.
  std::string examples;
  std::vector<Option> options;
  /// Returns the exit status, and throws InputError for bad usage or input. It owns what the
  /// options point to.
  std::function<int()> run;
};

inline Option force_option(bool& force) {
  return {"--force", &force, "Replace an output's file even if locbench didn't write it"};
}

/// Runs the command that the arguments name, or prints the help or the version that they ask for.
int parse_and_run(const Subcommand& program, const std::vector<Subcommand>& commands,
                  Names arguments);

/// `arguments` is the command line after the program's name.
Subcommand run_command(const Names& arguments);
Subcommand report_command();
Subcommand list_command();
Subcommand inspect_command();
Subcommand check_command();
Subcommand compare_command();
Subcommand csv_command();
Subcommand export_command();
Subcommand agree_command();
Subcommand probe_command();
Subcommand snapshot_command();
Subcommand heap_command(const Names& arguments);

}  // namespace locbench
