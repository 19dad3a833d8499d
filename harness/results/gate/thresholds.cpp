#include "harness/results/gate/thresholds.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/corpus.hpp"
#include "harness/results/gate/names.hpp"
#include "harness/results/gate/snapshots.hpp"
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

}  // namespace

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
