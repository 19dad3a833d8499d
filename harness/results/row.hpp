// One row of a results file: as a study adds it, and as the gate reads it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

#include "harness/results/intervals.hpp"

namespace locbench {

enum class Status : uint8_t { ok, sampled, limit, unsupported, unverified, wrong, crashed };
inline constexpr std::array<std::string_view, 7> status_names{
    "ok", "sampled", "limit", "unsupported", "unverified", "wrong", "crashed"};

struct Verdict {
  Status status = Status::ok;
  std::string reason;

  bool has_figures() const { return status == Status::ok || status == Status::sampled; }
  bool fails_the_run() const { return status == Status::wrong || status == Status::crashed; }
  std::string_view status_name() const { return status_names[static_cast<size_t>(status)]; }
  auto parts() { return std::tie(status, reason); }
};

using Variant = std::map<std::string, std::string>;

struct Ratio {
  /// The subject that it is divided by.
  std::string to;
  Interval interval;

  auto parts() { return std::tie(to, interval); }
};

struct Row {
  std::string study;
  std::string corpus;
  std::string subject;
  std::string runtime;
  Variant variant;
  std::string metric;
  std::string unit;
  std::string origin = "measured";
  Verdict verdict;
  std::optional<Interval> figure;
  /// Whether the file gives `low` and `high`.
  bool ranged = false;
  /// Further keys, which only some rows have.
  std::map<std::string, std::variant<bool, int64_t, double, std::string>> notes;
  /// The figure over the course of an editor session.
  std::vector<int64_t> series;

  // Only a time has the rest.
  Rounds rounds;
  /// Later rounds that only some subjects took. Its control is of all the subject's rounds.
  Rounds extra_rounds;
  /// To the first subject of the same rounds.
  std::optional<Ratio> ratio;
  std::vector<std::string> tied_with;
  /// Only stored results have it, and `csv` shows it.
  std::optional<Ratio> reference;

  /// A copy for a metric of the catalogue, with that metric's unit.
  Row with(std::string_view name, std::optional<Amount> value = {}) const;

  /// Sets the figure and the rounds. Those past the first `shared` are extra.
  void set_times(WorkerSamples workers, size_t shared = SIZE_MAX);

  /// A note's text, or else nothing. A note's whole number, or else 0.
  std::string words(const std::string& note) const;
  int64_t number(const std::string& note) const;

  bool timed() const { return !rounds.samples.empty(); }
  /// Whether it has a figure that its status vouches for.
  bool usable() const { return figure && verdict.has_figures(); }

  auto parts() {
    return std::tie(study, corpus, subject, runtime, variant, metric, unit, origin, verdict, figure,
                    ranged, notes, series, rounds.samples, rounds.control, extra_rounds.samples,
                    extra_rounds.control, ratio, tied_with, reference);
  }
};

/// With another subject in its place. Each part follows its length, so no name can pass for two.
std::string key_of(const Row& row, std::string_view subject);

/// The same for people.
std::string title_of(const Row& row);

/// `children=2;keep=nodes`.
std::string spelled(const Variant& variant);

/// Sets `ratio` and `tied_with` in the timed rows, which are of one metric in the same rounds.
void compare_times(std::span<Row> rows);

/// No time is known to more digits.
double five_digits(Amount time);

/// `amount` for each of `units`, or `amount` itself if there are none.
inline double per(auto amount, uint64_t units) {
  return static_cast<double>(amount) / static_cast<double>(std::max<uint64_t>(units, 1));
}

}  // namespace locbench
