// What catching a heap needs to know of a runtime that has a collector.
#pragma once

#include "harness/measure/processes/tool.hpp"
#include "harness/results/output_file.hpp"

namespace locbench {

/// A file's new end.
struct Ending {
  size_t replaced_bytes = 0;
  std::string text;
};

struct ManagedRuntime {
  std::string_view name;
  /// For the file of a heap.
  std::string_view noun;
  Holds holds;
  /// Without `--at`: the exit is taken for the peak, if it still has the trees.
  bool prefers_exit;
  bool (*is_program)(const std::filesystem::path& program);
  /// Whether a shell script with this word starts the runtime.
  bool (*is_word)(std::string_view word);
  /// The name of files that the runtime reads for itself, and that are no input. It may be empty.
  std::string_view settings_file;
  /// Sets the new process's environment, given the path of the agent's library.
  void (*prepare)(const std::string& agent);
  /// Adds a JSON object to a heap's file, given its last bytes.
  Ending (*with_facts)(std::string_view end, const std::string& facts);
};

/// The one that the command is, or that it names as a script or a wrapper does. Null if none.
const ManagedRuntime* runtime_started_by(const Command& command,
                                         const std::vector<const ManagedRuntime*>& runtimes);

}  // namespace locbench
