#include "harness/runtimes/node_snapshot.hpp"

#include <cstring>

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "corpora/corpus.hpp"

namespace locbench {
namespace {

/// With the script that takes the snapshot loaded first.
Command node_command(Command command, const std::filesystem::path& home) {
  const std::filesystem::path program = command[0];
  if (!program.filename().string().starts_with("node")) {
    throw InputError(fmt::format(
        "'{}' is not Node; give the command as `node SCRIPT`, such as `node node_modules/.bin/tsc`",
        command[0]));
  }
  if (command.size() < 2) throw InputError("node needs a script: -- node script.js");
  if (!program.has_parent_path()) command[0] = find_tool(command[0], "snapshot", "nodejs");
  if (access(command[0].c_str(), X_OK) != 0) {
    throw InputError(fmt::format("{}: {}; check the path", command[0], std::strerror(errno)));
  }
  command.insert(command.begin() + 1, {"--require", home / "scripts/locbench_probes/snapshot.cjs"});
  return command;
}

/// Empty if the program left a whole snapshot.
std::string failure_of(std::optional<int> status, std::string_view written, int64_t seconds) {
  if (!status) {
    return fmt::format("{} within {} s; raise --time-limit{}",
                       written.empty() ? "the program did not end"
                                       : "the program ended, but Node did not finish the snapshot",
                       seconds, written.empty() ? ", or end a server with process.exit()" : "");
  }
  if (WIFSIGNALED(*status)) {
    return fmt::format(
        "the program was stopped by a signal ({}); a snapshot takes several times the "
        "heap's memory",
        strsignal(WTERMSIG(*status)));
  }
  if (*status != 0) return fmt::format("the program failed with status {}", WEXITSTATUS(*status));
  return written.find('}', written.size() - std::min<size_t>(written.size(), 2)) == written.npos
             ? "the program ended without running its exit handlers"
             : "";
}

}  // namespace

void take_node_snapshot(const SnapshotPlan& plan,
                        const std::function<void(std::string_view)>& keep) {
  const Command command = node_command(plan.command, plan.home);
  const MemoryFile draft;
  const auto become_node = [&] {
    // A group of its own can be stopped whole, but can't read from a terminal.
    if (isatty(STDIN_FILENO) == 0) setpgid(0, 0);
    if (plan.diverts_output) dup2(STDERR_FILENO, STDOUT_FILENO);
    setenv("LOCBENCH_SNAPSHOT", draft.path().c_str(), 1);
    replace_process(command);
  };
  const std::optional<int> status = Process(become_node).wait(plan.time_limit);
  const size_t size = std::filesystem::file_size(draft.path());
  const void* bytes =
      mmap(nullptr, std::max<size_t>(size, 1), PROT_READ, MAP_PRIVATE, draft.descriptor(), 0);
  if (bytes == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "can't read the snapshot");
  }
  const std::string_view written(static_cast<const char*>(bytes), size);
  const std::string failure = failure_of(status, written, plan.time_limit.count());
  if (!failure.empty()) throw std::runtime_error("no snapshot was written: " + failure);
  keep(written);
}

}  // namespace locbench
