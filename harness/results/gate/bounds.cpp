#include "harness/results/gate/bounds.hpp"

#include <cmath>

namespace locbench::gate {

Placement placement_of(const Interval& figure, const Bounds& bounds, Amount slack) {
  const auto under = [&](Amount end) {
    return bounds.min && end < *bounds.min - slack * std::abs(*bounds.min);
  };
  const auto over = [&](Amount end) {
    return bounds.max && end > *bounds.max + slack * std::abs(*bounds.max);
  };
  if (under(figure.high) || over(figure.low)) return Placement::outside;
  return under(figure.low) || over(figure.high) ? Placement::straddles : Placement::within;
}

Interval relative_figure(const Row& row, const Row& partner) {
  if (kind_of(row) == Kind::time) {
    if (are_paired(row.rounds, partner.rounds)) return paired_ratio(row.rounds, partner.rounds);
    if (row.ratio && row.ratio->to == partner.subject) return row.ratio->interval;
  }
  return quotient(*row.figure, *partner.figure);
}

}  // namespace locbench::gate
