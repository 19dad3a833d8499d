// The CPU's name, by which `compare` knows whether two runs' times can be compared.
#pragma once

#include <istream>
#include <string>

namespace locbench {

/// From the text of /proc/cpuinfo. "unknown" if that names no model.
std::string cpu_model(std::istream& cpuinfo);

}  // namespace locbench
