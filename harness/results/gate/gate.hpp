// The gate: `check`, `compare` and `csv`. docs/ci.md describes them and the file of rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/results/gate/amount.hpp"
#include "harness/results/gate/findings.hpp"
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

struct Rule {
  std::string file;
  /// Such as `rules[2]`.
  std::string place;
  std::string name;
  std::string subject;
  std::string metric;
  std::optional<std::string> relative_to;
  std::optional<std::string> study;
  std::optional<std::string> corpus;
  std::optional<std::string> runtime;
  Variant variant;
  Bounds bounds;
};

/// Refuses keys that it doesn't know, since a misspelt one would loosen a rule in silence. Throws
/// InputError with the file, the place and the cause.
std::vector<Rule> read_rules(std::string_view text, const std::string& file);

/// A finding for each row of each rule. `strict` fails the inconclusive. Throws InputError for a
/// rule that matches nothing.
Findings check(const std::vector<Rule>& rules, const Measurements& results, bool strict);

struct CompareOptions {
  /// As they were typed.
  std::vector<std::string> thresholds;
  bool allow_vanished = false;
  bool all = false;
};

/// Throws InputError for results that can't be compared, and for a bad threshold.
Findings compare(const Measurements& old, const Measurements& now, const CompareOptions& options);

/// RFC 4180: a heading, then a record for each measurement.
std::string to_csv(const Measurements& results);

}  // namespace locbench::gate
