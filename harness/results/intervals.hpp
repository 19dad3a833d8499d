// Estimates from paired rounds. Times on a shared machine have outliers and no known distribution,
// so all rests on medians and order statistics. docs/methodology.md explains the method.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace locbench {

inline constexpr double confidence = 0.95;
/// With fewer, even the least and the greatest sample are not a 95% interval for the median.
inline constexpr size_t fewest_rounds = 6;

/// Holds every 64-bit integer and every double exactly.
using Amount = long double;

/// Both ends are the value where a figure is exact.
struct Interval {
  Amount value = 0;
  Amount low = 0;
  Amount high = 0;

  bool holds(Amount figure) const { return low <= figure && figure <= high; }
};

inline Interval exactly(Amount value) { return {value, value, value}; }

/// By a factor from zero up.
inline Interval scaled(const Interval& one, Amount factor) {
  return {one.value * factor, one.low * factor, one.high * factor};
}

/// Every quotient that the two allow. `below` is above zero at its high end.
Interval quotient(const Interval& above, const Interval& below);

/// One figure for each round.
using Samples = std::vector<double>;
/// The same rounds in a subject's two worker processes.
using WorkerSamples = std::array<Samples, 2>;

/// What a results file keeps of a subject's rounds.
struct Rounds {
  /// The geometric mean of the two workers.
  Samples samples;
  /// The first worker's time over the second's, which should be 1.
  Interval control = exactly(1);
};

/// The median, between the order statistics that hold the true one with `confidence` (the sign
/// test's interval). There is at least one sample.
Interval median_of(Samples samples);

Rounds rounds_of(const WorkerSamples& workers);

/// The median of both workers, in an interval that spans each one's own. A process keeps its
/// address layout for all its rounds, so more rounds don't average that bias out.
Interval time_of(const WorkerSamples& workers);

/// Whether the two have the same number of rounds, enough of them, and only times above zero.
bool are_paired(const Rounds& above, const Rounds& below);

/// The ratio of two subjects in the same rounds.
Interval paired_ratio(const Rounds& above, const Rounds& below);

constexpr int64_t rounded_up(int64_t count, int64_t step) {
  return (count + step - 1) / step * step;
}

}  // namespace locbench
