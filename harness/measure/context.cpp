#include "harness/measure/context.hpp"

#include <fstream>
#include <thread>

#include <fmt/format.h>
#include <gnu/libc-version.h>
#include <sys/utsname.h>

#include "harness/measure/build_facts.hpp"
#include "harness/measure/meters/cpu_model.hpp"
#include "layouts/parts/kernel.hpp"

namespace locbench {
namespace {

std::string operating_system() {
  utsname system{};
  uname(&system);
  return fmt::format("{} {}, glibc {}", system.sysname, system.machine, gnu_get_libc_version());
}

}  // namespace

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
