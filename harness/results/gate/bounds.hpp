// Where a figure stands against a rule's bounds.
#pragma once

#include <optional>

#include "harness/results/gate/amount.hpp"
#include "harness/results/gate/measurements.hpp"

namespace locbench::gate {

/// At least one is there, and both are inclusive.
struct Bounds {
  std::optional<Amount> min;
  std::optional<Amount> max;
};

enum class Placement : uint8_t { within, straddles, outside };

/// `slack` is the share of a bound by which a figure may pass it and still count as on it.
Placement placement_of(const Interval& figure, const Bounds& bounds, Amount slack);

/// `row` over `partner`: round by round where both have the same rounds, else by a stored ratio,
/// and else from their own intervals. Both have a figure, and the partner's is above zero at its
/// high end.
Interval relative_figure(const Row& row, const Row& partner);

}  // namespace locbench::gate
