// One study's subjects on one corpus under one setting, and the rows that they get.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "harness/measure/engine/plan.hpp"
#include "harness/results/row.hpp"

namespace locbench {

inline constexpr std::string_view unchecked_reason =
    "it re-lexes, and our lexer can't re-lex another parser's tokens, so it is never asked or "
    "checked";

inline Verdict too_large_a_build() {
  return {Status::unsupported,
          "it needs whole builds of the corpus, which would take too much memory"};
}

struct SubjectState {
  const Subject* subject;
  /// Once it has no figures, it is measured no further.
  Verdict verdict;
  /// Its check ran out of time, so a whole scenario would take too long.
  bool slow = false;
  /// It re-lexes and the corpus is a tape, so it is built and never queried.
  bool unchecked = false;

  bool running() const { return verdict.has_figures(); }
};

class StudyRun {
 public:
  /// `variant` is in all its rows.
  StudyRun(const RunPlan& run_plan, const Corpus& source, const Job& files, const Study& own,
           Variant variant = {});
  StudyRun(const StudyRun&) = delete;
  StudyRun& operator=(const StudyRun&) = delete;
  ~StudyRun() = default;

  /// Says what is about to be done, and how far this study run has come.
  void announce(std::string_view step, double share) const;
  /// The same for the heap pass, as it reaches a subject.
  void announce_heap(const SubjectState& state) const;

  /// Whether the subject's build of the whole corpus would take more memory than the run prefers.
  bool is_too_large(const Subject& subject) const;
  /// Whether these may be built in forks at the same time. One alone always may.
  bool fit_together(std::span<SubjectState* const> states) const;

  /// Under the plan's own settings.
  bool plain() const { return variant_.empty(); }

  /// The row lasts until another is added.
  Row& add(const SubjectState& state, std::string_view metric, std::optional<Amount> value = {},
           const Variant& variant = {});

  /// Where the corpus has nothing for this study.
  void refuse(const Verdict& verdict);

  /// A subject that failed at any point has all its rows marked, and no figure in them.
  std::vector<Row> judged_rows() const;

  const RunPlan& plan;
  const Corpus& corpus;
  const Study& study;
  Job job;
  /// What the timed workers build: the job, or a sample of its files if it is too large.
  Job timed_job;
  /// `sampled` if it is a sample.
  Verdict timing;
  /// The baseline is first.
  std::vector<SubjectState> subjects;
  std::vector<Row> rows;

 private:
  void plan_memory();

  Variant variant_;
  std::vector<const SourceFile*> timed_files_;
};

}  // namespace locbench
