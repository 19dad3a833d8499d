// Results: one flat shape for every study. docs/results.md describes the file.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "harness/meters/frozen.hpp"
#include "harness/results/profile.hpp"
#include "harness/statistics/intervals.hpp"
#include "layouts/about.hpp"

namespace locbench {

enum class Status : uint8_t { ok, sampled, limit, unsupported, unverified, wrong, crashed };
inline constexpr std::array<std::string_view, 7> status_names{
    "ok", "sampled", "limit", "unsupported", "unverified", "wrong", "crashed"};

struct Verdict {
  Status status = Status::ok;
  std::string reason;

  bool has_figures() const { return status == Status::ok || status == Status::sampled; }
  bool fails_the_run() const { return status == Status::wrong || status == Status::crashed; }
};

using Variant = std::map<std::string, std::string>;
/// An exact count, a quotient or a time, or nothing.
using Figure = std::variant<std::monostate, int64_t, double>;

using Note = std::variant<bool, int64_t, double, std::string>;

struct Timing {
  Estimate estimate;
  Samples samples;
  /// The contender against its twin, which should be 1.
  Estimate control;
  std::string baseline;
  Estimate ratio;
  std::vector<std::string> tied_with;
  /// What its time is divided by to compare it with another run's, and that ratio. A probe has
  /// none.
  std::string reference;
  Estimate to_reference;
  /// The machine in the same rounds.
  FrozenWorkload::Pace pace{};
};

Timing timing_of(const Twins& own);

/// Called for every subject of the same rounds, in order. The first is the baseline.
void set_beside(Timing& timing, const Twins& own, std::string_view name, const Twins& theirs,
                bool is_itself);

/// The least and the greatest that a few processes allow.
struct Spread {
  int64_t low = 0;
  int64_t high = 0;
};

struct Row {
  std::string study;
  std::string corpus;
  std::string subject;
  std::string runtime = "glibc";
  Variant variant;
  std::string metric;
  std::string unit;
  Figure value;
  Verdict verdict;
  std::optional<Spread> spread;
  std::optional<Timing> timing;
  std::string origin = "measured";
  /// Further keys, which only some rows have.
  std::map<std::string, Note> notes;
  /// The figure over the course of a session.
  std::vector<int64_t> series;
};

struct CorpusFacts {
  std::string name;
  std::string description;
  bool generated = false;
  std::string digest;
  uint64_t files = 0;
  uint64_t bytes = 0;
  uint64_t lines = 0;
  uint64_t tokens = 0;
  uint64_t nodes = 0;
  /// Only a tape has these.
  std::vector<std::pair<std::string, uint64_t>> normalised;
  std::optional<Profile> profile;
};

struct SubjectFacts {
  std::string study;
  About about;
};

/// The machine, the build and the settings.
using Context =
    std::map<std::string,
             std::variant<std::string, uint64_t, double, bool, std::vector<std::string>>>;

struct Results {
  Context context;
  std::vector<CorpusFacts> corpora;
  std::vector<SubjectFacts> subjects;
  std::vector<Row> rows;
};

std::vector<std::string> names_of(const Needs& needs);

std::string to_json(const Results& results);

/// The tables for a terminal.
std::string to_tables(const Results& results, bool with_classes);

}  // namespace locbench
