// The frozen workload: a yardstick for the machine's speed at one moment. Times from two runs
// compare as ratios to it, so it never changes; other work would take another name.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace locbench {

class FrozenWorkload {
 public:
  static constexpr std::string_view name = "frozen-1";

  FrozenWorkload();

  /// Runs it once off the clock and once on it, and gives CPU nanoseconds for each search.
  double time() const;

 private:
  std::vector<uint32_t> starts_;
};

}  // namespace locbench
