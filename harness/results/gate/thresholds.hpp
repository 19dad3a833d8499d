// The threshold of each row: by its metric's name, by its group, or the default.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/results/gate/change.hpp"
#include "harness/results/gate/measurements.hpp"

namespace locbench::gate {

/// Whether the row explains other figures, and so may move either way without harm.
bool only_describes(const Row& row);

class Thresholds {
 public:
  /// From `NAME=5%` and `NAME=64`. Throws InputError unless each names a group or one of `metrics`.
  Thresholds(const std::vector<std::string>& arguments, const std::set<std::string>& metrics);

  /// Nothing for a row that is shown and never judged.
  std::optional<Threshold> of(const Row& row, Kind kind) const;

 private:
  struct Given {
    Amount figure = 0;
    bool relative = false;
  };

  std::map<std::string, Given> given_;
};

}  // namespace locbench::gate
