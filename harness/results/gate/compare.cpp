#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "corpora/corpus.hpp"
#include "harness/results/gate/comparability.hpp"
#include "harness/results/gate/gate.hpp"
#include "harness/results/gate/thresholds.hpp"
#include "harness/results/metrics.hpp"
#include "harness/results/migration.hpp"

namespace locbench::gate {
namespace {

struct Label {
  std::string_view text;
  Outcome outcome;
  bool listed;
};

constexpr Label worse{"WORSE", Outcome::failed, true};
constexpr Label better{"better", Outcome::passed, true};
constexpr Label changed{"changed", Outcome::passed, true};
/// Hundreds of times, and of a snapshot's rows, move a little in every run.
constexpr Label unlisted{"not judged", Outcome::passed, false};
constexpr Label unchanged{"unchanged", Outcome::passed, false};
constexpr Label indistinguishable{"indistinguishable", Outcome::passed, false};
constexpr Label not_comparable{"not comparable", Outcome::undecided, false};
constexpr Label added{"new", Outcome::passed, false};
constexpr Label valueless{"without a value", Outcome::undecided, false};

/// The machine's speed cancels only in a ratio to nearly the same work. `none` is that for a time
/// that is mostly lexing and parsing, and never for a query, which it answers at once.
std::optional<Interval> ratio_to_none(const Row& row, const Measurements& results) {
  const Row* none = results.find(row, "none");
  const Metric* metric = find_metric(row.metric);
  if (metric == nullptr || !metric->front_end || metric->topic == "query" || none == nullptr ||
      none == &row || !none->usable()) {
    return std::nullopt;
  }
  if (are_paired(row.rounds, none->rounds)) return paired_ratio(row.rounds, none->rounds);
  if (!row.ranged || !none->ranged || none->figure->low <= 0) return std::nullopt;
  return quotient(*row.figure, *none->figure);
}

std::string with_sign(Amount amount, const std::string& text) {
  return amount > 0 ? "+" + text : text;
}

std::string movement(const Row& before, const Row& after) {
  const Amount old = before.figure->value;
  const Amount step = after.figure->value - old;
  const std::string share = old == 0 ? "from zero" : with_sign(step, percent(step / std::abs(old)));
  return fmt::format("{} -> {} {}, {} ({})", shown(*before.figure), shown(*after.figure),
                     after.unit, with_sign(step, shown(step)), share);
}

std::string threshold_words(const Threshold& threshold) {
  if (threshold.amount == 0) return "threshold " + percent(threshold.share);
  if (threshold.share == 0) return "threshold " + shown(threshold.amount);
  return fmt::format("threshold {} and {}", percent(threshold.share), shown(threshold.amount));
}

const Label& label_of(Change change, const Label& within) {
  return change == Change::worse ? worse : change == Change::better ? better : within;
}

std::set<std::string> metrics_of(const Measurements& old, const Measurements& now) {
  std::set<std::string> metrics;
  for (const Measurements* results : {&old, &now}) {
    for (const Row& row : results->rows) metrics.insert(row.metric);
  }
  return metrics;
}

class Comparison {
 public:
  Comparison(const Measurements& old, const Measurements& now, const CompareOptions& options)
      : old_(old),
        now_(now),
        options_(options),
        comparability_(comparability_of(old, now)),
        thresholds_(options.thresholds, metrics_of(old, now)),
        findings_{.command = "compare", .notes = comparability_.notes} {}

  Findings run() {
    Losses losses = losses_of(old_, now_, options_.allow_vanished, options_.all);
    findings_.all = std::move(losses.findings);
    for (const Row& row : now_.rows) add_row(old_.find(row, row.subject), row);
    for (const Timed& timed : times_) judge_time(timed);
    if (unjudged_times_ > 0) {
      findings_.notes.push_back(fmt::format(
          "times without a verdict: {}. Between two runs, only a layout's time to lex, parse, "
          "build "
          "or run a scenario can be judged, as a ratio to `none`. To gate queries, measure with "
          "--meters heap,instructions",
          unjudged_times_));
    }
    summarise(losses);
    return std::move(findings_);
  }

 private:
  /// A time waits until all are counted, since their number sets the level of each test.
  struct Timed {
    const Row* row;
    Interval old;
    Interval now;
    Amount share;
  };

  void add(const Label& label, const Row& row, std::string detail) {
    ++counts_[label.text];
    findings_.all.push_back({label.outcome, std::string(label.text), title_of(row),
                             std::move(detail), label.listed || options_.all});
  }

  void add_row(const Row* before, const Row& after) {
    const bool had_figure = before != nullptr && before->usable();
    if (!after.usable()) {
      if (!had_figure && !after.verdict.fails_the_run()) add(valueless, after, why_unusable(after));
    } else if (had_figure) {
      add_pair(*before, after);
    } else {
      add(added, after, fmt::format("{} {}", shown(*after.figure), after.unit));
    }
  }

  void add_pair(const Row& before, const Row& after) {
    if (before.unit != after.unit) {
      throw InputError(fmt::format(
          "can't compare: the unit of {} differs: {} in {}, {} in {}; write both in one unit",
          title_of(after), before.unit, old_.file, after.unit, now_.file));
    }
    const Kind kind = std::max(kind_of(before), kind_of(after));
    if (method_of(before, old_) != method_of(after, now_) ||
        (kind == Kind::time && !(comparability_.same_cpu && comparability_.same_build)) ||
        (kind == Kind::instructions && !comparability_.same_build)) {
      return add(not_comparable, after, movement(before, after));
    }
    const auto threshold = thresholds_.of(only_describes(before) ? before : after, kind);
    if (kind == Kind::time && threshold) return add_time(before, after, *threshold);
    if (before.figure->value == after.figure->value) {
      return add(unchanged, after, fmt::format("{} {}", shown(*after.figure), after.unit));
    }
    if (!threshold && is_of_a_snapshot(after)) return add(unlisted, after, movement(before, after));
    if (!threshold) return add(changed, after, movement(before, after) + ", not judged");
    const Change change = change_of(*before.figure, *after.figure, *threshold);
    add(label_of(change,
                 kind == Kind::noisy || is_of_a_snapshot(after) ? indistinguishable : changed),
        after, movement(before, after) + ", " + threshold_words(*threshold));
  }

  void add_time(const Row& before, const Row& after, const Threshold& threshold) {
    const std::optional<Interval> old = ratio_to_none(before, old_);
    const std::optional<Interval> now = ratio_to_none(after, now_);
    if (!old || !now || old->low <= 0 || now->low <= 0) {
      ++unjudged_times_;
      const bool moved = change_of(*before.figure, *after.figure, threshold) != Change::within;
      return add({unlisted.text, unlisted.outcome, moved}, after, movement(before, after));
    }
    const Amount by_amount =
        threshold.amount > 0 ? threshold.amount / std::abs(before.figure->value) : 0;
    times_.push_back({&after, *old, *now, std::max(threshold.share, by_amount)});
  }

  void judge_time(const Timed& timed) {
    const auto& [row, old, now, share] = timed;
    const Amount step = now.value / old.value - 1;
    add(label_of(time_change_of(old, now, times_.size(), share), indistinguishable), *row,
        fmt::format("{} -> {} x none, {}, threshold {}", shown(old), shown(now),
                    with_sign(step, percent(step)), percent(share)));
  }

  void summarise(const Losses& losses) {
    findings_.summary =
        fmt::format("{} worse, {} better", counts_[worse.text], counts_[better.text]);
    const auto mention = [&](size_t count, std::string_view words) {
      if (count > 0) findings_.summary += fmt::format(", {} {}", count, words);
    };
    mention(losses.broken, "broken");
    mention(losses.vanished, "vanished");
    for (const Label& label :
         {changed, unchanged, indistinguishable, unlisted, not_comparable, added, valueless}) {
      mention(counts_[label.text], label.text);
    }
  }

  const Measurements& old_;
  const Measurements& now_;
  const CompareOptions& options_;
  Comparability comparability_;
  Thresholds thresholds_;
  Findings findings_;
  std::vector<Timed> times_;
  size_t unjudged_times_ = 0;
  std::map<std::string_view, size_t> counts_;
};

}  // namespace

Findings compare(const Measurements& old, const Measurements& now, const CompareOptions& options) {
  if (old.rows.empty()) {
    throw InputError(fmt::format(
        "{}: measurements: the list is empty, so nothing could fail; measure again", old.file));
  }
  const std::optional<SnapshotPair> snapshots = snapshots_in(old, now);
  if (!snapshots) return Comparison(old, now, options).run();
  Findings findings = Comparison(snapshots->old, snapshots->now, options).run();
  findings.notes = snapshots->notes;
  if (!snapshots->doubts.empty()) findings.summary += ", unequal work";
  // A saving below the threshold is still what its author looks for.
  const auto is_whole = [](const Row& row) {
    return row.subject == "heap" && row.metric == "retained_bytes" && row.variant.empty() &&
           row.figure;
  };
  const auto before = std::ranges::find_if(snapshots->old.rows, is_whole);
  const auto after = std::ranges::find_if(snapshots->now.rows, is_whole);
  if (before != snapshots->old.rows.end() && after != snapshots->now.rows.end())
    findings.summary += "; the whole heap: " + movement(*before, *after);
  for (Finding doubt : snapshots->doubts) {
    if (options.allow_vanished)
      std::tie(doubt.outcome, doubt.label) = std::pair(Outcome::undecided, "unequal");
    findings.all.insert(findings.all.begin(), std::move(doubt));
  }
  return findings;
}

}  // namespace locbench::gate
