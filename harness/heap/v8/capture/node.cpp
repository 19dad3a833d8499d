#include "harness/heap/v8/capture/node.hpp"

#include <cstdlib>

#include "harness/heap/managed/runtime.hpp"
#include "harness/runtimes/scripts.hpp"

namespace locbench::node {
namespace {

void prepare(const std::string& agent) {
  // The script finds itself among Node's options by its real path.
  const auto script = weakly_canonical(home_folder() / "scripts/locbench_probes/snapshot.cjs");
  setenv(script_variable, script.c_str(), 1);
  setenv("LOCBENCH_AGENT", agent.c_str(), 1);
  // Files that are opened through io_uring would not be seen.
  setenv("UV_USE_IO_URING", "0", 0);
}

/// A last key of the snapshot's one object.
Ending with_facts(std::string_view end, const std::string& facts) {
  const size_t brace = end.find_last_not_of('\n');
  if (brace == end.npos || end[brace] != '}')
    throw std::runtime_error("Node's snapshot is cut short; set TMPDIR to a folder with more room");
  return {end.size() - brace, ",\"locbench\":" + facts + "}"};
}

}  // namespace

const ManagedRuntime& runtime() {
  static const ManagedRuntime node{
      .name = name,
      .noun = "snapshot",
      .holds = Holds::snapshot,
      .prefers_exit = true,
      .is_program =
          [](const std::filesystem::path& path) { return is_program(path.filename().native()); },
      .is_word =
          [](std::string_view word) { return is_program(word) || word == "npx" || word == "npm"; },
      .settings_file = "package.json",
      .prepare = prepare,
      .with_facts = with_facts};
  return node;
}

}  // namespace locbench::node
