#include "harness/cli/choices.hpp"
#include "harness/cli/scripts.hpp"

namespace locbench {

int fetch(const std::string& what) {
  choose("thing to fetch", what, std::to_array<std::string_view>({"corpora", "parsers"}));
  find_tool("npm", "fetch", "npm");
  Command command = python_module("fetch_" + what);
  command.push_back(what == "corpora" ? home_folder() / "corpora/input/pins.json"
                                      : fetched_parsers());
  become(command);
}

}  // namespace locbench
