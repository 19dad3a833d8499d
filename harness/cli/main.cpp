// The list of commands, and the exit status of each kind of failure.
#include <cstdio>

#include "corpora/corpus.hpp"
#include "corpora/input/encoding.hpp"
#include "harness/cli/commands.hpp"
#include "harness/measure/processes/available_memory.hpp"
#include "harness/runtimes/scripts.hpp"

namespace locbench {
namespace {

constexpr const char* examples = R"(Examples:
  locbench heap -- ./mycompiler src      what your own compiler's locations cost
  locbench run src -o results.json       measure the default layouts on your code
  locbench report results.json -o out    write out/report.md, out/index.html and charts
  locbench check rules.json results.json hold results against design rules
  locbench compare old.json new.json     fail on a regression
  locbench list layouts
  locbench run --help

Exit status: 0 done, 1 a wrong answer or a crash, 2 bad usage or input, 3 a failed gate.)";

Subcommand fetch_command() {
  const auto what = std::make_shared<std::string>();
  const auto fetch = [what]() -> int {
    choose("thing to fetch", *what, std::to_array<std::string_view>({"corpora", "parsers"}));
    find_tool("npm", "fetch", "npm");
    Command command = python_module("fetch_" + *what);
    command.push_back(*what == "corpora" ? home_folder() / "corpora/input/pins.json"
                                         : fetched_parsers());
    replace_process(command);
  };
  return {"fetch",
          "Fetch the pinned corpora or the real parsers, with npm",
          "Example:\n  locbench fetch corpora",
          {{"WHAT", what.get(), "corpora or parsers", "", true}},
          fetch};
}

int dispatch(const Names& arguments) {
  const auto no_command = []() -> int {
    throw InputError("give a command, such as run or report; see --help");
  };
  return parse_and_run(
      {"locbench",
       "Measures how tokens and syntax nodes should remember where they are.",
       examples,
       {},
       no_command},
      {run_command(arguments), report_command(), list_command(), fetch_command(), inspect_command(),
       check_command(), compare_command(), csv_command(), export_command(), agree_command(),
       probe_command(), snapshot_command(), heap_command(arguments)},
      arguments);
}

int complain(const std::exception& error, int status) {
  std::fputs(("locbench: " + printable(error.what()) + "\n").c_str(), stderr);
  return status;
}

}  // namespace
}  // namespace locbench

int main(int count, char** arguments) {
  using namespace locbench;
  try {
    const int status = dispatch({arguments + 1, arguments + count});
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw std::runtime_error("can't write to standard output");
    }
    return status;
  } catch (const InputError& error) {
    return complain(error, exit_bad_input);
  } catch (const std::bad_alloc&) {
    return complain(OutOfMemory(), exit_failed);
  } catch (const std::exception& error) {
    return complain(error, exit_failed);
  }
}
