// The options by which `heap` and `snapshot` run a program.
#pragma once

#include "harness/cli/commands.hpp"
#include "harness/measure/processes/program_run.hpp"

namespace locbench {

struct ProgramOptions {
  Names command;
  std::string moment;
  uint32_t time_limit = 600;

  Option moment_option() {
    return {
        "--at", &moment,
        "When to record: peak, exit, a number of seconds, or signal, which waits for SIGUSR1 to "
        "locbench. The default is peak; on Node, the exit if it still has the trees",
        "WHEN"};
  }

  ProgramRun run(bool diverts_output = false) const {
    return {command, Moment::named(moment), std::chrono::seconds(time_limit), diverts_output};
  }
};

}  // namespace locbench
