// Where a figure stands against a rule's bounds.
#pragma once

#include <optional>

#include "harness/gate/amount.hpp"
#include "harness/gate/measurements.hpp"

namespace locbench::gate {

/// At least one is there, and both are inclusive.
struct Bounds {
  std::optional<Amount> min;
  std::optional<Amount> max;
};

enum class Standing : uint8_t { within, straddles, outside };

/// `slack` is the share of a bound by which a figure may pass it and still count as on it.
Standing standing_of(const Interval& figure, const Bounds& bounds, Amount slack);

/// The narrowest sound interval for `row` over `partner`. Both have a figure, and the partner's is
/// above zero at its high end.
Interval relative_figure(const Measurement& row, const Measurement& partner);

/// The ratio of two times round by round, if they have samples of the same rounds.
std::optional<Interval> paired_figure(const Measurement& row, const Measurement& partner);

}  // namespace locbench::gate
