#include "harness/results/intervals.hpp"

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

Samples ratios(const Samples& above, const Samples& below) {
  return combined(above, below, std::divides<>());
}

}  // namespace

Interval quotient(const Interval& above, const Interval& below) {
  // A divisor that may be zero sends an end to infinity, unless that end is zero itself.
  const auto over = [](Amount top, Amount bottom) {
    return top == 0 ? 0 : top / (bottom > 0 ? bottom : 0);
  };
  const auto [low, high] = std::minmax({over(above.low, below.low), over(above.low, below.high),
                                        over(above.high, below.low), over(above.high, below.high)});
  return {over(above.value, below.value), low, high};
}

Interval median_of(Samples samples) {
  std::ranges::sort(samples);
  const size_t count = samples.size();
  const size_t skipped = outside(count);
  return {(samples[(count - 1) / 2] + samples[count / 2]) / 2, samples[skipped],
          samples[count - 1 - skipped]};
}

Rounds rounds_of(const WorkerSamples& workers) {
  return {combined(workers[0], workers[1], [](double a, double b) { return std::sqrt(a * b); }),
          median_of(ratios(workers[0], workers[1]))};
}

Interval time_of(const WorkerSamples& workers) {
  Interval both = median_of(rounds_of(workers).samples);
  for (const Samples& worker : workers) {
    const Interval own = median_of(worker);
    both.low = std::min(both.low, own.low);
    both.high = std::max(both.high, own.high);
  }
  return both;
}

bool are_paired(const Rounds& above, const Rounds& below) {
  // No ratio of such numbers overflows, and each has a logarithm.
  const auto sound = [](Amount figure) { return figure >= 1e-30; };
  return above.samples.size() == below.samples.size() && above.samples.size() >= fewest_rounds &&
         std::ranges::all_of(above.samples, sound) && std::ranges::all_of(below.samples, sound) &&
         sound(above.control.value) && sound(below.control.value);
}

Interval paired_ratio(const Rounds& above, const Rounds& below) {
  if (&above == &below) return exactly(1);
  Samples sorted = ratios(above.samples, below.samples);
  std::ranges::sort(sorted);
  const size_t count = sorted.size();
  const size_t skipped = outside(count);
  // Geometric, so that the ratio the other way round is the reciprocal.
  const Amount value = std::sqrt(Amount{sorted[(count - 1) / 2]} * sorted[count / 2]);
  // Each process keeps a bias for all its rounds, which only the controls show.
  const Amount margin =
      std::exp(2 * std::hypot(std::log(above.control.value), std::log(below.control.value)));
  return {value, std::min<Amount>(sorted[skipped], value / margin),
          std::max<Amount>(sorted[count - 1 - skipped], value * margin)};
}

}  // namespace locbench
