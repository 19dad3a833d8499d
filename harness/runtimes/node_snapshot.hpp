// Runs a program on Node, and takes a snapshot of its heap as it ends.
#pragma once

#include "harness/measure/meters/tool.hpp"

namespace locbench {

struct SnapshotPlan {
  /// node, its options, the script and its arguments.
  Command command;
  /// The folder that holds `scripts/`.
  std::filesystem::path home;
  std::chrono::seconds time_limit;
  /// The program's standard output goes to standard error.
  bool diverts_output = false;
};

/// Gives `keep` the whole snapshot. Throws InputError if the command is not Node's.
void take_node_snapshot(const SnapshotPlan& plan,
                        const std::function<void(std::string_view)>& keep);

}  // namespace locbench
