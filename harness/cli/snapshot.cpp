// `locbench snapshot`: runs a program on Node, and writes its heap as it ends.
#include <csignal>
#include <cstring>
#include <filesystem>
#include <thread>

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "corpora/corpus.hpp"
#include "corpora/input/encoding.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/scripts.hpp"
#include "harness/results/output_file.hpp"

namespace locbench {
namespace {

struct SnapshotOptions {
  Names command;
  std::optional<std::string> output;
  uint32_t time_limit = 600;
};

/// With the script that takes the snapshot loaded first.
Command node_command(Command command) {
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
  command.insert(command.begin() + 1,
                 {"--require", home_folder() / "scripts/locbench_probes/snapshot.cjs"});
  return command;
}

/// Gives the status as `waitpid` does, or nothing if the program had to be stopped.
std::optional<int> run_within(const Command& command, std::chrono::seconds limit) {
  // A group of its own can be stopped whole, but can't read from a terminal.
  const bool has_group = isatty(STDIN_FILENO) == 0;
  std::fflush(nullptr);
  const pid_t process = fork();
  if (process < 0) throw std::system_error(errno, std::generic_category(), "can't run node");
  if (process == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (has_group) setpgid(0, 0);
    replace_process(command);
  }
  const auto deadline = std::chrono::steady_clock::now() + limit;
  int status = 0;
  while (waitpid(process, &status, WNOHANG) == 0) {
    if (std::chrono::steady_clock::now() >= deadline) {
      kill(has_group ? -process : process, SIGKILL);
      waitpid(process, &status, 0);
      return std::nullopt;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return status;
}

/// Empty if the program left a whole snapshot.
std::string failure_of(std::optional<int> status, std::string_view written, uint32_t seconds) {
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

int take_snapshot(const SnapshotOptions& options) {
  const OutputFile output("-o", options.output, OutputFile::Holds::snapshot);
  for (const std::string& argument : options.command) output.protect(argument);
  const Command command = node_command(options.command);
  const MemoryFile draft;
  setenv("LOCBENCH_SNAPSHOT", draft.path().c_str(), 1);
  const std::optional<int> status = run_within(command, std::chrono::seconds(options.time_limit));
  const size_t size = std::filesystem::file_size(draft.path());
  const void* bytes =
      mmap(nullptr, std::max<size_t>(size, 1), PROT_READ, MAP_PRIVATE, draft.descriptor(), 0);
  if (bytes == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "can't read the snapshot");
  }
  const std::string_view written(static_cast<const char*>(bytes), size);
  if (const std::string failure = failure_of(status, written, options.time_limit);
      !failure.empty()) {
    throw std::runtime_error(fmt::format("{} was not written: {}", *options.output, failure));
  }
  output.write(written);
  fmt::print(stderr, "locbench: wrote {}, a snapshot of {:.1f} MB\n", printable(*options.output),
             static_cast<double>(size) / 1e6);
  return 0;
}

}  // namespace

Subcommand snapshot_command() {
  const auto own = std::make_shared<SnapshotOptions>();
  return {"snapshot",
          "Run a program on Node, and write a snapshot of what it holds when it ends",
          R"(Example:
  locbench snapshot -o app.heapsnapshot -- node build.js src

The snapshot has what globals, loaded modules and the script's top-level variables keep alive.)",
          {{"COMMAND", &own->command, "After `--`: node, its options, the script and its arguments",
            "", true},
           {"-o,--output", &own->output, "The snapshot to write", "", true},
           {"--time-limit", Option::Number{&own->time_limit, 1, 1000000},
            "Seconds for the program and the snapshot together"}},
          [own] { return take_snapshot(*own); }};
}

}  // namespace locbench
