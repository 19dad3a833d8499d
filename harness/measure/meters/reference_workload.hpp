// The reference workload measures the machine's speed at one moment. Times from two runs compare as
// ratios to it, so it never changes; other work would take another name.
//
// A busy neighbour can halve a core's throughput and leave its memory alone, or the reverse. So
// there is a part for each. How differently the parts change between two runs shows the drift that
// no ratio can cancel.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace locbench {

class ReferenceWorkload {
 public:
  static constexpr std::string_view name = "frozen-1";
  /// Searches of a small line table; independent reads of 3 MiB; reads that wait for each other;
  /// and those again after a few milliseconds, in which neighbours have had the outer cache.
  static constexpr std::array<std::string_view, 4> parts{"search", "scatter", "chase", "revisit"};
  /// CPU nanoseconds for one step of each part.
  using Pace = std::array<double, parts.size()>;

  ReferenceWorkload();

  Pace time();

 private:
  template <bool Chained>
  void read(uint32_t count);

  std::vector<uint32_t> starts_;
  std::vector<uint32_t> cells_;
  uint32_t state_ = 1;
};

/// The workload's time: the geometric mean of its parts.
double mean_time(const ReferenceWorkload::Pace& pace);

}  // namespace locbench
