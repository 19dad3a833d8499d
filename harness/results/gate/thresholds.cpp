#include "harness/results/gate/thresholds.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/corpus.hpp"
#include "harness/results/gate/comparability.hpp"
#include "harness/results/metrics.hpp"

namespace locbench::gate {
namespace {

/// The rows by class and by owner share their metrics with the totals. They have a name of their
/// own here, or loosening a total's threshold would start to judge them.
constexpr const char* by_class = "class";

bool is_part(const Row& row) {
  return row.variant.contains(by_class) || row.variant.contains("owner");
}

Threshold default_of(const Row& row, Kind kind) {
  if (is_of_a_snapshot(row)) return snapshot_threshold(row).value_or(Threshold{});
  if (kind == Kind::instructions) return {instructions_threshold};
  if (kind == Kind::time) return {time_threshold};
  if (kind == Kind::noisy) return {noisy_threshold, row.unit == "B" ? noisy_bytes : noisy_count};
  return {};
}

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

bool only_describes(const Row& row) {
  if (is_of_a_snapshot(row)) return !snapshot_threshold(row);
  // A sample's size hangs on the clock, and a share of it with that.
  if (row.unit == "share" && row.verdict.status == Status::sampled) return true;
  const Metric* metric = find_metric(row.metric);
  return is_part(row) || (metric != nullptr && metric->gate == "never");
}

Thresholds::Thresholds(const std::vector<std::string>& arguments,
                       const std::set<std::string>& metrics) {
  for (const std::string& argument : arguments) {
    const size_t equals = std::min(argument.rfind('='), argument.size());
    const std::string name = argument.substr(0, equals);
    std::string digits = argument.substr(std::min(equals + 1, argument.size()));
    const bool relative = digits.ends_with('%');
    if (relative) digits.pop_back();
    double figure = 0;
    const char* end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, figure);
    if (error != std::errc() || stop != end || !std::isfinite(figure) || figure < 0) {
      throw InputError(fmt::format(
          "--threshold {}: expected METRIC=PERCENT or METRIC=AMOUNT, from zero up, such as "
          "retained_bytes=2% or allocations=10",
          argument));
    }
    if (!metrics.contains(name) && std::ranges::count(kind_names, name) == 0 && name != by_class) {
      throw InputError(
          fmt::format("--threshold {}: unknown metric \"{}\"; the groups are {} and {}, and the "
                      "results have {}",
                      argument, name, fmt::join(kind_names, ", "), by_class, listed(metrics)));
    }
    // Dividing by 100 would round a second time.
    const Amount typed = std::strtold(digits.c_str(), nullptr);
    const Amount share = digits.find_first_of("eE") == std::string::npos
                             ? std::strtold((digits + "e-2").c_str(), nullptr)
                             : typed / 100;
    given_[name] = {relative ? share : typed, relative};
  }
}

std::optional<Threshold> Thresholds::of(const Row& row, Kind kind) const {
  auto given = given_.find(is_part(row) ? by_class : row.metric);
  if (given == given_.end()) {
    if (only_describes(row)) return std::nullopt;
    given = given_.find(std::string(kind_names[static_cast<size_t>(kind)]));
  }
  const Threshold usual = default_of(row, kind);
  if (given == given_.end()) return usual;
  const auto [figure, relative] = given->second;
  return relative ? Threshold{figure, usual.amount} : Threshold{0, figure};
}

}  // namespace locbench::gate
