#include "harness/cli/commands.hpp"
#include "harness/cli/scripts.hpp"

namespace locbench {

int report(const Names& arguments) {
  Command command = python_module("locbench_report");
  command.insert(command.end(), arguments.begin(), arguments.end());
  become(command);
}

}  // namespace locbench
