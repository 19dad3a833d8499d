#include "harness/gate/bounds.hpp"

#include <algorithm>
#include <cmath>

namespace locbench::gate {
namespace {

bool share_rounds(const Samples& above, const Samples& below) {
  const auto positive = [](double sample) { return sample > 0; };
  return above.size() == below.size() && above.size() >= fewest_rounds &&
         std::ranges::all_of(above, positive) && std::ranges::all_of(below, positive);
}

}  // namespace

Standing standing_of(const Interval& figure, const Bounds& bounds, Amount slack) {
  const auto under = [&](Amount end) {
    return bounds.min && end < *bounds.min - slack * std::abs(*bounds.min);
  };
  const auto over = [&](Amount end) {
    return bounds.max && end > *bounds.max + slack * std::abs(*bounds.max);
  };
  if (under(figure.high) || over(figure.low)) return Standing::outside;
  return under(figure.low) || over(figure.high) ? Standing::straddles : Standing::within;
}

std::optional<Interval> paired_figure(const Measurement& row, const Measurement& partner) {
  if (!share_rounds(row.samples, partner.samples)) return std::nullopt;
  const Estimate paired = median_of(ratios(row.samples, partner.samples));
  // A process keeps its luck with addresses for all its rounds, so only the controls show it.
  const double luck =
      std::exp((std::abs(std::log(row.control)) + std::abs(std::log(partner.control))) / 2);
  return Interval{paired.value, paired.low / luck, paired.high * luck};
}

Interval relative_figure(const Measurement& row, const Measurement& partner) {
  if (row.kind() != Kind::time) return quotient(*row.figure, *partner.figure);
  if (row.ratio && row.ratio->to == partner.subject) return row.ratio->interval;
  return paired_figure(row, partner).value_or(quotient(*row.figure, *partner.figure));
}

}  // namespace locbench::gate
