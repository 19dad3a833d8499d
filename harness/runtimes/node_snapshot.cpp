#include "harness/runtimes/node_snapshot.hpp"

#include <cstring>

#include <fmt/format.h>
#include <sys/wait.h>

#include "corpora/corpus.hpp"
#include "harness/runtimes/scripts.hpp"

namespace locbench {
namespace {

/// With the script that takes the snapshot loaded first.
Command node_command(Command command) {
  if (command.size() < 2) throw InputError("node needs a script: -- node script.js");
  command.insert(command.begin() + 1,
                 {"--require", home_folder() / "scripts/locbench_probes/snapshot.cjs"});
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

void take_node_snapshot(const ProgramRun& run, const MemoryFile& snapshot) {
  if (run.moment.kind != Moment::Kind::usual && run.moment.kind != Moment::Kind::exit)
    throw InputError("--at: a program on Node is recorded only at its exit; leave the option out");
  ProgramRun own = run;
  own.command = node_command(run.command);
  ProcessTree tree(own, [&] { setenv("LOCBENCH_SNAPSHOT", snapshot.path().c_str(), 1); });
  const bool has_ended = tree.wait() == ProcessTree::Event::ended;
  const std::string failure = failure_of(has_ended ? std::optional(tree.status) : std::nullopt,
                                         snapshot.view(), run.time_limit.count());
  if (!failure.empty()) throw std::runtime_error("no snapshot was written: " + failure);
}

}  // namespace locbench
