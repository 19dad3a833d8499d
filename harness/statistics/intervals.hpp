// Estimates from paired rounds. Times on a shared machine have outliers and no known distribution,
// so all rests on medians and order statistics.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace locbench {

inline constexpr double confidence = 0.95;
/// With fewer, even the least and the greatest sample are not a 95% interval for the median.
inline constexpr size_t fewest_rounds = 6;

struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;

  bool holds(double figure) const { return low <= figure && figure <= high; }
};

/// One figure for each round.
using Samples = std::vector<double>;
/// The same rounds in a contender's two workers.
using Twins = std::array<Samples, 2>;

/// The median, between the order statistics that hold the true one with `confidence` (the sign
/// test's interval). There is at least one sample.
Estimate median_of(Samples samples);

/// Round by round.
Samples ratios(const Samples& above, const Samples& below);
Samples geometric_means(const Twins& twins);

/// The median of both workers, in an interval that spans each one's own: a process keeps its luck
/// with addresses for all its rounds, and more rounds don't average that out.
Estimate estimate(const Twins& twins);

/// The same for the ratio of two contenders in the same rounds.
Estimate paired_ratio(const Twins& above, const Twins& below);

}  // namespace locbench
