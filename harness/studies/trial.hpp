// One study's contenders on one corpus under one setting, and the rows that they earn.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "harness/studies/workload.hpp"

namespace locbench {

inline constexpr std::string_view mute_reason =
    "it re-lexes, and our lexer can't re-lex another parser's tokens, so it is never asked or "
    "checked";

struct Subject {
  const Entry* entry;
  /// Once it has no figures, it takes no more turns.
  Verdict verdict;
  /// Its check ran out of time, so a scenario would take too long.
  bool slow = false;
  /// It re-lexes and the corpus is a tape, so it is built and never asked.
  bool mute = false;

  bool running() const { return verdict.has_figures(); }
  /// Why it takes no part in a workload, if it doesn't.
  Verdict fitness_for(const Workload& workload) const;
};

class Trial {
 public:
  /// `variant` is in all its rows. The layouts of a study follow `none`.
  Trial(const RunPlan& run, const Corpus& source, const Job& work, Study study,
        Variant variant = {});

  /// Says what is about to be done, and how far this trial has come.
  void announce(std::string_view step, double share) const;

  /// Under the run's own settings.
  bool plain() const { return variant_.empty(); }

  /// A row without a value.
  Row& add(const Subject& subject, std::string_view metric, std::string_view unit,
           const Variant& variant = {});

  /// The last rows that were added.
  std::span<Row> latest(size_t count) { return std::span(rows_).last(count); }

  /// A subject that failed at any point has all its rows marked, and no figure in them.
  std::vector<Row> close();

  const RunPlan& plan;
  const Corpus& corpus;
  Job job;
  const Oracle oracle;
  /// A contender that is always right, and so gives the checksums.
  Stage::Make reference = [this](const Job& part) { return oracle.contender(part); };
  std::vector<Subject> subjects;

 private:
  Variant variant_;
  std::vector<Row> rows_;
};

}  // namespace locbench
