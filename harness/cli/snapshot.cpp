// `locbench snapshot`: runs a program on Node, and writes its heap as it ends.
#include <fmt/format.h>

#include "corpora/input/encoding.hpp"
#include "harness/cli/commands.hpp"
#include "harness/results/output_file.hpp"
#include "harness/runtimes/node_snapshot.hpp"
#include "harness/runtimes/scripts.hpp"

namespace locbench {
namespace {

struct SnapshotOptions {
  Names command;
  std::optional<std::string> output;
  bool force = false;
  uint32_t time_limit = 600;
};

int take_snapshot(const SnapshotOptions& options) {
  Outputs outputs(options.force, options.command);
  outputs.add("-o", options.output, Holds::snapshot);
  const SnapshotPlan plan{options.command, home_folder(), std::chrono::seconds(options.time_limit),
                          outputs.has_standard_output()};
  take_node_snapshot(plan, [&](std::string_view snapshot) {
    outputs.write(Holds::snapshot, snapshot);
    fmt::print(stderr, "locbench: wrote {}, a snapshot of {:.1f} MB\n", printable(*options.output),
               static_cast<double>(snapshot.size()) / 1e6);
  });
  return 0;
}

}  // namespace

Subcommand snapshot_command() {
  const auto own = std::make_shared<SnapshotOptions>();
  return {
      "snapshot",
      "Run a program on Node, and write a snapshot of what it holds when it ends",
      R"(Example:
  locbench snapshot -o app.heapsnapshot -- node build.js src

The snapshot has what globals, loaded modules and the script's top-level variables keep alive.)",
      {{"COMMAND", &own->command, "After `--`: node, its options, the script and its arguments", "",
        true},
       {"-o,--output", &own->output, "The snapshot to write, or - for standard output", "", true},
       force_option(own->force),
       {"--time-limit", Option::Number{&own->time_limit, 1, 1000000},
        "Seconds for the program and the snapshot together"}},
      [own] { return take_snapshot(*own); }};
}

}  // namespace locbench
