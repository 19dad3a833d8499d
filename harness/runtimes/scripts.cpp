#include "harness/runtimes/scripts.hpp"

#include <csignal>
#include <cstdlib>

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "corpora/corpus.hpp"
#include "corpora/input/pinned.hpp"
#include "harness/measure/build_facts.hpp"

namespace locbench {

extern const char* const built_home;

std::filesystem::path home_folder() {
  const auto prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  const auto installed = prefix / build_facts::data_folder / "locbench";
  return std::filesystem::exists(installed / "scripts") ? installed : built_home;
}

std::filesystem::path fetched_parsers() {
  return cache_folder() / "parsers" / build_facts::version;
}

Command python_module(const std::string& name) {
  setenv("PYTHONPATH", (home_folder() / "scripts").c_str(), 1);
  setenv("PYTHONIOENCODING", "utf-8", 1);
  // The working folder may be a Python project, whose modules must not be imported.
  setenv("PYTHONSAFEPATH", "1", 1);
  if (access(build_facts::python, X_OK) != 0) {
    throw InputError("this needs a Python with Jinja2; install python3-jinja2, and build again");
  }
  return {build_facts::python, "-B", "-m", name};
}

std::string run_script(const Command& command, const std::string& input) {
  const MemoryFile given(input);
  const MemoryFile output;
  Process script([&] {
    // Not a kill, so that the script can stop what it has started.
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(given.descriptor(), STDIN_FILENO);
    dup2(output.descriptor(), STDOUT_FILENO);
    replace_process(command);
  });
  const int status = script.wait();
  if (status == 0) return output.content();
  const std::string failure = fmt::format("{} failed, and nothing was written",
                                          std::filesystem::path(command[0]).filename().string());
  if (WIFEXITED(status) && WEXITSTATUS(status) == 2) throw InputError(failure);
  throw std::runtime_error(failure);
}

}  // namespace locbench
