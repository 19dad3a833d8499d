#include "harness/statistics/intervals.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace locbench {
namespace {

/// How many of `count` sorted samples lie outside the interval at each end.
size_t outside(size_t count) {
  // The chance that exactly `below` samples fall under the median, as a logarithm.
  double log_chance = -static_cast<double>(count) * std::log(2.0);
  double tail = std::exp(log_chance);
  for (size_t below = 0;; ++below) {
    log_chance += std::log(static_cast<double>(count - below) / static_cast<double>(below + 1));
    tail += std::exp(log_chance);
    if (2 * tail > 1 - confidence) return below;
  }
}

Samples combined(const Samples& first, const Samples& second, auto combine) {
  Samples result(first.size());
  std::ranges::transform(first, second, result.begin(), combine);
  return result;
}

}  // namespace

Estimate median_of(Samples samples) {
  std::ranges::sort(samples);
  const size_t count = samples.size();
  const size_t skipped = outside(count);
  return {(samples[(count - 1) / 2] + samples[count / 2]) / 2, samples[skipped],
          samples[count - 1 - skipped]};
}

Samples ratios(const Samples& above, const Samples& below) {
  return combined(above, below, std::divides<>());
}

Samples geometric_means(const Twins& twins) {
  return combined(twins[0], twins[1], [](double a, double b) { return std::sqrt(a * b); });
}

Estimate estimate(const Twins& twins) {
  Estimate both = median_of(geometric_means(twins));
  for (const Samples& worker : twins) {
    const Estimate own = median_of(worker);
    both.low = std::min(both.low, own.low);
    both.high = std::max(both.high, own.high);
  }
  return both;
}

Estimate paired_ratio(const Twins& above, const Twins& below) {
  return estimate({ratios(above[0], below[0]), ratios(above[1], below[1])});
}

}  // namespace locbench
