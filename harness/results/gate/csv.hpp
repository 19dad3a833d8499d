// Results for a spreadsheet.
#pragma once

#include <string>

#include "harness/results/gate/measurements.hpp"

namespace locbench::gate {

/// RFC 4180: a heading, then a record for each measurement.
std::string to_csv(const Measurements& results);

}  // namespace locbench::gate
