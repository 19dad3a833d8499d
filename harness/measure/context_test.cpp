#include "harness/measure/context.hpp"

#include <sstream>

#include <gtest/gtest.h>

namespace locbench {
namespace {

TEST(CpuModel, TellsCpusApartOnEachArchitecture) {
  for (const auto& [cpuinfo, model] : std::vector<std::pair<std::string, std::string>>{
           {"cpu family\t: 6\nmodel\t\t: 85\nmodel name\t: Xeon: Gold\n", "Xeon: Gold"},
           {"processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: 0xd0c\n\n"
            "processor\t: 1\nCPU implementer\t: 0x41\nCPU part\t: 0xd0c\n",
            "CPU implementer 0x41, CPU part 0xd0c"},
           {"model name\t: ARMv8 Processor\nCPU implementer\t: 0x41\nCPU part\t: 0xd05\n"
            "CPU implementer\t: 0x41\nCPU part\t: 0xd0b\n",
            "CPU implementer 0x41, CPU part 0xd05, CPU part 0xd0b"},
           {"processor\t: 0\ncpu\t\t: POWER9\n", "POWER9"},
           {"processor\t: 0\n", "unknown"}}) {
    std::istringstream text(cpuinfo);
    EXPECT_EQ(cpu_model(text), model);
  }
}

}  // namespace
}  // namespace locbench
