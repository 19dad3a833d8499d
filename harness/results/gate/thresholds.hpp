// Whether a figure has changed enough to matter. Less is better.
// The threshold of each row: by its metric's name, by its group, or the default.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/results/gate/amount.hpp"
#include "harness/results/gate/measurements.hpp"
#include "harness/results/row.hpp"

namespace locbench::gate {

/// The chance of any false alarm among all the times of one comparison.
inline constexpr double false_alarm_rate = 0.05;
/// A 95% interval reaches this many standard errors to each side.
inline constexpr double errors_per_reach = 1.959964;

// The default thresholds, as shares.
inline constexpr Amount time_threshold = 0.05L;
inline constexpr Amount instructions_threshold = 0.005L;
inline constexpr Amount noisy_threshold = 0.10L;
// A process's resident memory moves by this much for reasons of its own: in bytes, and in pages.
inline constexpr Amount noisy_bytes = 1 << 20;
inline constexpr Amount noisy_count = 256;

enum class Change : uint8_t { better, within, worse };

/// A change counts when it is beyond both parts.
struct Threshold {
  /// Of the old figure's size.
  Amount share = 0;
  /// In the row's unit.
  Amount amount = 0;
};

/// Counts when it is beyond the threshold and the two ranges don't meet.
Change change_of(const Interval& old, const Interval& now, const Threshold& threshold);

/// Of two ratios to `none`, each from its own run, with 95% intervals above zero. It counts when it
/// is beyond `share`, and significant as one of `comparisons`.
Change time_change_of(const Interval& old, const Interval& now, size_t comparisons, Amount share);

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
