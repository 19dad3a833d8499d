// Arithmetic and formatting for the gate's figures and messages.
#pragma once

#include <limits>
#include <set>
#include <string>

#include "harness/results/intervals.hpp"

namespace locbench::gate {

/// How far, as a share of itself, a figure that was worked out in doubles may be from the truth.
inline constexpr Amount rounding = 4 * std::numeric_limits<double>::epsilon();

bool is_whole(Amount amount);

/// The decimal that a double was read from: 0.34 becomes what 34 / 100 gives in Amounts.
Amount as_typed(Amount amount);

/// With every digit that it has.
std::string in_full(Amount amount);
/// Whole numbers in full, and the rest to six digits.
std::string shown(Amount amount);
/// 0.05 as `5%`.
std::string percent(Amount share);

/// `5 [4, 7]`, or `5` where the ends meet.
std::string shown(const Interval& interval);

/// With commas, and cut short where it would drown the message.
inline std::string listed(const std::set<std::string>& names) {
  constexpr size_t most = 80;
  std::string text;
  size_t count = 0;
  for (const std::string& name : names) {
    if (count == most) return text + " and " + std::to_string(names.size() - most) + " more";
    text += (count++ == 0 ? "" : ", ") + name;
  }
  return names.empty() ? "nothing" : text;
}

}  // namespace locbench::gate
