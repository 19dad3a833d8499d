#include "harness/results/gate/change.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace locbench::gate {
namespace {

bool is_beyond(Amount old, Amount now, const Threshold& threshold) {
  const bool counts = is_whole(old) && is_whole(now);
  const Amount slack = counts ? 0 : rounding * std::max(std::abs(old), std::abs(now));
  const Amount size = std::abs(now - old) - slack;
  return size > threshold.amount && (old == 0 || size / std::abs(old) > threshold.share);
}

/// On the log scale.
Amount standard_error(const Interval& ratio) {
  return std::log(ratio.high / ratio.low) / (2 * errors_per_reach);
}

}  // namespace

Change change_of(const Interval& old, const Interval& now, const Threshold& threshold) {
  if (!is_beyond(old.value, now.value, threshold)) return Change::within;
  if (now.low > old.high) return Change::worse;
  return now.high < old.low ? Change::better : Change::within;
}

Change time_change_of(const Interval& old, const Interval& now, size_t comparisons, Amount share) {
  if (!is_beyond(old.value, now.value, {.share = share})) return Change::within;
  const Amount step = std::log(now.value / old.value);
  const Amount z = std::abs(step) / std::hypot(standard_error(old), standard_error(now));
  // Two-sided, with Bonferroni's correction, which holds however the times hang together.
  const Amount chance = std::erfc(z / std::numbers::sqrt2) * static_cast<Amount>(comparisons);
  if (chance >= false_alarm_rate) return Change::within;
  return step > 0 ? Change::worse : Change::better;
}

}  // namespace locbench::gate
