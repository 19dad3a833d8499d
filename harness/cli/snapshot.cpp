// `locbench snapshot`: runs a program, and writes its heap.
#include <fmt/format.h>

#include "corpora/input/encoding.hpp"
#include "harness/cli/program_options.hpp"
#include "harness/heap/readers/readers.hpp"

namespace locbench {
namespace {

struct SnapshotOptions {
  ProgramOptions program;
  std::optional<std::string> output;
  bool force = false;
};

int take_snapshot(const SnapshotOptions& options) {
  Outputs outputs(options.force, options.program.command);
  const std::string written = write_heap(options.program.run(), *options.output, outputs);
  fmt::print(stderr, "locbench: wrote {}, {}\n", printable(*options.output), written);
  return 0;
}

}  // namespace

Subcommand snapshot_command() {
  const auto own = std::make_shared<SnapshotOptions>();
  return {
      "snapshot",
      "Run a native program, node or java, and only write its heap, for `heap` to read",
      R"(Examples:
  locbench snapshot -o app.heap -- ./mycompiler src
  locbench snapshot -o app.heapsnapshot -- node build.js src
  locbench snapshot -o app.hprof -- java -jar compiler.jar src

The file holds the program's memory, so only you may read it.)",
      {{"COMMAND", &own->program.command, "After `--`: the program and its arguments", "", true},
       {"-o,--output", &own->output, "The file to write, or - for standard output", "", true},
       force_option(own->force),
       own->program.moment_option(),
       {"--time-limit", Option::Number{&own->program.time_limit, 1, 1000000},
        "Seconds that the program may take"}},
      [own] { return take_snapshot(*own); }};
}

}  // namespace locbench
