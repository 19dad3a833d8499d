#include <algorithm>
#include <cctype>
#include <unordered_set>

#include <fmt/format.h>

#include "harness/results/gate/comparability.hpp"
#include "harness/results/gate/thresholds.hpp"

namespace locbench::gate {
namespace {

std::string subject_of(const Row& row) {
  return fmt::format("{} ({}, {})", row.subject, row.study, row.corpus);
}

/// What may vanish whole, from the widest.
std::array<std::string, 5> scopes_of(const Row& row) {
  return {"corpus " + row.corpus, fmt::format("study {} ({})", row.study, row.corpus),
          subject_of(row), "runtime " + row.runtime, "metric " + row.metric};
}

class Groups {
 public:
  /// A group of one keeps the title of its row.
  void add(const std::string& scope, Finding finding) {
    const auto [place, fresh] =
        places_.try_emplace({scope, finding.label + finding.detail}, groups_.size());
    if (fresh) return groups_.push_back({std::move(finding), 1});
    Group& group = groups_[place->second];
    ++group.rows;
    group.finding.title = scope;
    group.finding.outcome = std::max(group.finding.outcome, finding.outcome);
  }

  std::vector<Finding> close() {
    std::vector<Finding> findings;
    for (auto& [finding, rows] : groups_) {
      if (rows > 1) finding.detail += fmt::format(" ({} measurements)", rows);
      if (finding.outcome == Outcome::failed) {
        for (char& letter : finding.label) letter = static_cast<char>(std::toupper(letter));
      }
      findings.push_back(std::move(finding));
    }
    return findings;
  }

 private:
  struct Group {
    Finding finding;
    size_t rows;
  };

  std::vector<Group> groups_;
  std::map<std::pair<std::string, std::string>, size_t> places_;
};

}  // namespace

Losses losses_of(const Measurements& old, const Measurements& now, bool allow_vanished, bool each) {
  Losses losses;
  Groups groups;
  std::unordered_set<std::string> present;
  for (const Row& row : now.rows) {
    for (std::string& scope : scopes_of(row)) present.insert(std::move(scope));
    if (!row.verdict.fails_the_run()) continue;
    ++losses.broken;
    groups.add(each ? title_of(row) : subject_of(row),
               {Outcome::failed, "broken", title_of(row), why_unusable(row)});
  }
  for (const Row& row : old.rows) {
    const Row* later = now.find(row, row.subject);
    // A snapshot's classes and owners come and go.
    if (!row.usable() || (is_of_a_snapshot(row) && only_describes(row) && !each)) continue;
    if (later != nullptr && (later->usable() || later->verdict.fails_the_run())) continue;
    ++losses.vanished;
    std::string scope = subject_of(row);
    if (later == nullptr) {
      const auto scopes = scopes_of(row);
      const auto* gone = std::ranges::find_if(
          scopes, [&](const std::string& name) { return !present.contains(name); });
      scope = gone == scopes.end() ? title_of(row) : *gone;
    }
    const bool harmless = allow_vanished || only_describes(row);
    groups.add(each ? title_of(row) : scope,
               {harmless ? Outcome::undecided : Outcome::failed, "vanished", title_of(row),
                later == nullptr ? "not in " + now.file : why_unusable(*later)});
  }
  losses.findings = groups.close();
  return losses;
}

}  // namespace locbench::gate
