#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "corpora/corpus.hpp"
#include "harness/results/gate/gate.hpp"

namespace locbench::gate {
namespace {

class Matcher {
 public:
  /// The results outlive it.
  explicit Matcher(const Measurements& results);

  /// At least one, in the file's order. Else throws InputError with what the results do have.
  std::vector<const Row*> rows_of(const Rule& rule) const;

 private:
  struct Metric {
    bool has_plain_row = false;
    std::map<std::string, std::vector<const Row*>> by_subject;
  };

  [[noreturn]] void refuse(const Rule& rule, const std::string& cause,
                           const std::set<std::string>& present) const;

  const std::string& file_;
  std::map<std::string, Metric> metrics_;
  std::set<std::string> metric_names_;
  std::set<std::string> subjects_;
};

Matcher::Matcher(const Measurements& results) : file_(results.file) {
  for (const Row& row : results.rows) {
    Metric& metric = metrics_[row.metric];
    metric.has_plain_row |= row.variant.empty();
    metric.by_subject[row.subject].push_back(&row);
    metric_names_.insert(row.metric);
    subjects_.insert(row.subject);
  }
}

std::vector<const Row*> Matcher::rows_of(const Rule& rule) const {
  const auto require = [&](std::string_view key, const std::string& name,
                           const std::set<std::string>& present) {
    if (!present.contains(name)) refuse(rule, fmt::format("unknown {} \"{}\"", key, name), present);
  };
  require("metric", rule.metric, metric_names_);
  require("subject", rule.subject, subjects_);
  if (rule.relative_to) require("relative_to", *rule.relative_to, subjects_);

  const Metric& metric = metrics_.at(rule.metric);
  const auto found = metric.by_subject.find(rule.subject);
  if (found == metric.by_subject.end()) {
    std::set<std::string> present;
    for (const auto& entry : metric.by_subject) present.insert(entry.first);
    refuse(rule,
           fmt::format("matches no measurement: {} is not among the subjects with {}", rule.subject,
                       rule.metric),
           present);
  }

  std::vector<const Row*> rows = found->second;
  const auto narrow = [&](const std::string& wanted, auto holds, auto name_of) {
    if (std::ranges::none_of(rows, holds)) {
      std::set<std::string> present;
      for (const Row* row : rows) present.insert(name_of(row));
      refuse(rule,
             fmt::format("matches no measurement: no {} of {} with {}", rule.metric, rule.subject,
                         wanted),
             present);
    }
    std::erase_if(rows, [&](const Row* row) { return !holds(row); });
  };
  const auto narrow_by = [&](std::string_view key, const std::optional<std::string>& name,
                             std::string Row::* part) {
    if (!name) return;
    narrow(
        fmt::format("the {} \"{}\"", key, *name),
        [&](const Row* row) { return row->*part == *name; },
        [&](const Row* row) { return row->*part; });
  };
  narrow_by("study", rule.study, &Row::study);
  narrow_by("corpus", rule.corpus, &Row::corpus);
  narrow_by("runtime", rule.runtime, &Row::runtime);
  narrow(
      fmt::format("the variant {{{}}}", spelled(rule.variant)),
      [&](const Row* row) {
        // The rows by owner are parts of a figure, and a rule means them only by name.
        if (row->variant.size() > 1 && row->variant.contains("owner") &&
            !rule.variant.contains("owner"))
          return false;
        if (rule.variant.empty()) return row->variant.empty() || !metric.has_plain_row;
        return std::ranges::includes(row->variant, rule.variant);
      },
      [](const Row* row) { return "{" + spelled(row->variant) + "}"; });
  return rows;
}

void Matcher::refuse(const Rule& rule, const std::string& cause,
                     const std::set<std::string>& present) const {
  const std::string name = rule.name == rule.place ? "" : fmt::format(" (\"{}\")", rule.name);
  throw InputError(fmt::format("{}: {}{}: {}; {} has {}", rule.file, rule.place, name, cause, file_,
                               listed(present)));
}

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
