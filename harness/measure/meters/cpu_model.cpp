#include "harness/measure/meters/cpu_model.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace locbench {

std::string cpu_model(std::istream& cpuinfo) {
  std::string name;
  // ARM has codes for the maker and the core, and may mix cores. POWER and RISC-V have other keys.
  std::vector<std::string> codes;
  for (std::string line; std::getline(cpuinfo, line);) {
    const size_t colon = line.find(": ");
    if (colon == std::string::npos) continue;
    const std::string key = line.substr(0, line.find_last_not_of(" \t:", colon) + 1);
    const std::string value = line.substr(colon + 2);
    if (name.empty() && (key == "model name" || key == "cpu" || key == "uarch")) name = value;
    if (key != "CPU implementer" && key != "CPU part") continue;
    const std::string code = fmt::format("{} {}", key, value);
    if (std::ranges::count(codes, code) == 0) codes.push_back(code);
  }
  if (!codes.empty()) return fmt::to_string(fmt::join(codes, ", "));
  return name.empty() ? "unknown" : name;
}

}  // namespace locbench
