// The time of some work with one layout, beside that with another in the same rounds.
#pragma once

#include "harness/advice/view.hpp"

namespace locbench {

/// The steps of a mix. All but the first are queries.
inline constexpr auto step_names = std::to_array<std::string_view>(
    {"build", "ordered", "random", "offsets", "resolve", "contains", "hover"});

/// How often each step is taken for an item.
using Mix = std::map<std::string, double>;

struct Work {
  Scenario scenario = Scenario::compile;
  /// It stands in for the scenario, unless it is empty.
  Mix mix;
};

struct Timing {
  /// To the other layout's time.
  Interval ratio;
  /// The other layout's own, per item.
  double other_ns = 0;
  /// 0 for rows without samples.
  size_t rounds = 0;
  /// One of the rows that it is from.
  const Row* row = nullptr;

  Interval added_ns() const {
    return scaled({ratio.value - 1, ratio.low - 1, ratio.high - 1}, other_ns);
  }
};

/// Whether the work was timed as one, and is not added up from its steps.
bool is_timed_whole(const Times& times, const Work& work);

/// Nothing unless both layouts have every figure.
std::optional<Timing> timing(const View& view, const Times& times, const Work& work,
                             std::string_view name, std::string_view other);

/// Of one step alone.
std::optional<Timing> step_timing(const View& view, const Times& times, std::string_view step,
                                  std::string_view name, std::string_view other);

}  // namespace locbench
