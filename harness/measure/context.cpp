#include "harness/measure/context.hpp"

#include <fstream>
#include <thread>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gnu/libc-version.h>
#include <sys/utsname.h>

#include "harness/measure/build_facts.hpp"
#include "layouts/parts/kernel.hpp"

namespace locbench {
namespace {

std::string operating_system() {
  utsname system{};
  uname(&system);
  return fmt::format("{} {}, glibc {}", system.sysname, system.machine, gnu_get_libc_version());
}

}  // namespace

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

Context machine_context() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  return {{"version", std::string(build_facts::version)},
          {"cpu", cpu_model(cpuinfo)},
          {"cores", uint64_t{std::thread::hardware_concurrency()}},
          {"os", operating_system()},
          {"confidence", confidence}};
}

Context build_context() {
  Context context{{"compiler", std::string(build_facts::compiler)},
                  {"flags", std::string(build_facts::flags)},
                  {"kernel", std::string(kernel::name)}};
  context.merge(machine_context());
  return context;
}

}  // namespace locbench
