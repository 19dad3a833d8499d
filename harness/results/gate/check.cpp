#include "harness/results/gate/check.hpp"

#include <cmath>

#include <fmt/format.h>

#include "harness/results/gate/matching.hpp"

namespace locbench::gate {
namespace {

struct Judgement {
  Placement placement;
  std::string detail;
};

/// Of the nearer bound, or the broken one.
std::string margin_of(Amount value, const Bounds& bounds, Amount slack) {
  const bool of_max = !bounds.min || (bounds.max && *bounds.max - value <= value - *bounds.min);
  const Amount bound = of_max ? *bounds.max : *bounds.min;
  Amount room = of_max ? bound - value : value - bound;
  if (std::abs(room) <= slack * std::abs(bound)) room = 0;
  const std::string share = bound == 0 ? "" : fmt::format(" ({})", percent(room / std::abs(bound)));
  return fmt::format("margin {}{}", shown(room), share);
}

Judgement hold(const Interval& figure, const std::string& words, const Bounds& bounds,
               Amount slack) {
  std::string detail = words;
  if (bounds.min) detail += ", min " + in_full(*bounds.min);
  if (bounds.max) detail += ", max " + in_full(*bounds.max);
  detail += ", " + margin_of(figure.value, bounds, slack);
  return {placement_of(figure, bounds, slack), detail};
}

/// Counts are exact, and so is their quotient against a decimal bound. All else has been rounded.
Amount slack_of(const Row& row) {
  const Interval& figure = *row.figure;
  return kind_of(row) != Kind::time && is_whole(figure.low) && is_whole(figure.high) ? 0 : rounding;
}

Judgement judge(const Rule& rule, const Row& row, const Measurements& results) {
  if (!row.usable()) return {Placement::outside, why_unusable(row)};
  const std::string own = fmt::format("{} {}", shown(*row.figure), row.unit);
  if (!rule.relative_to) return hold(*row.figure, own, rule.bounds, slack_of(row));

  const std::string& name = *rule.relative_to;
  const Row* partner = results.find(row, name);
  if (partner == nullptr) return {Placement::outside, name + " has no such measurement"};
  if (!partner->usable()) return {Placement::outside, name + ": " + why_unusable(*partner)};
  const Interval& divisor = *partner->figure;
  if (divisor.high <= 0) {
    const std::string words = fmt::format("{} against {} of {}", own, shown(divisor), name);
    if (divisor.low < 0) {
      return {Placement::outside, words + ": a ratio to less than zero means nothing"};
    }
    // Any multiple of zero is zero.
    Bounds zero;
    if (rule.bounds.min) zero.min = 0;
    if (rule.bounds.max) zero.max = 0;
    return hold(*row.figure, words, zero, 0);
  }
  const Interval ratio = relative_figure(row, *partner);
  return hold(ratio,
              fmt::format("{} x {} ({} / {} {})", shown(ratio), name, shown(row.figure->value),
                          shown(divisor.value), row.unit),
              rule.bounds, std::max(slack_of(row), slack_of(*partner)));
}

}  // namespace

Findings check(const std::vector<Rule>& rules, const Measurements& results, bool strict) {
  Findings findings{.command = "check"};
  const Matcher matcher(results);
  size_t inconclusive = 0;
  for (const Rule& rule : rules) {
    for (const Row* row : matcher.rows_of(rule)) {
      const Judgement judgement = judge(rule, *row, results);
      Finding finding{Outcome::passed, "pass", rule.name + ": " + title_of(*row), judgement.detail};
      if (judgement.placement == Placement::outside) {
        finding.outcome = Outcome::failed;
        finding.label = "FAIL";
      } else if (judgement.placement == Placement::straddles) {
        ++inconclusive;
        finding.outcome = strict ? Outcome::failed : Outcome::undecided;
        finding.label = strict ? "FAIL (inconclusive)" : "inconclusive";
      }
      findings.all.push_back(std::move(finding));
    }
  }
  findings.summary = fmt::format("{} passed, {} failed", findings.count(Outcome::passed),
                                 findings.count(Outcome::failed));
  if (inconclusive > 0) {
    findings.summary += strict ? fmt::format(" ({} inconclusive)", inconclusive)
                               : fmt::format(", {} inconclusive", inconclusive);
  }
  return findings;
}

}  // namespace locbench::gate
