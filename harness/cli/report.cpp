#include <cstdlib>

#include <unistd.h>

#include "harness/cli/build_facts.hpp"
#include "harness/cli/commands.hpp"

namespace locbench {

int report(const std::string& results, const std::string& folder) {
  setenv("PYTHONPATH", build_facts::scripts, 1);
  // The working folder may be a Python project, whose modules must not be imported.
  setenv("PYTHONSAFEPATH", "1", 1);
  execl(build_facts::python, build_facts::python, "-m", "locbench_report", ("-o" + folder).c_str(),
        "--", results.c_str(), nullptr);
  throw InputError(
      "the report needs a Python with matplotlib and Jinja2; install python3-matplotlib and "
      "python3-jinja2, and build again");
}

}  // namespace locbench
