#include "harness/cli/commands.hpp"
#include "harness/cli/scripts.hpp"

namespace locbench {

int report(const std::string& results, const std::string& folder) {
  Command command = python_module("locbench_report");
  command.insert(command.end(), {"-o" + folder, "--", results});
  become(command);
}

}  // namespace locbench
