#include <map>
#include <set>

#include <gtest/gtest.h>

#include "harness/measure/engine/passes.hpp"

namespace locbench {
namespace {

TEST(WorkerOrder, GivesEveryWorkerEveryPlaceEquallyOften) {
  constexpr size_t workers = 6;
  std::multiset<std::pair<size_t, size_t>> places;
  for (size_t round = 0; round < 2 * workers; ++round) {
    const auto order = worker_order(workers, round);
    for (size_t place = 0; place < workers; ++place) places.emplace(order[place], place);
  }
  for (size_t i = 0; i < workers * workers; ++i)
    EXPECT_EQ(places.count({i / workers, i % workers}), 2);
}

class ScriptedSuite final : public Suite {
 public:
  ScriptedSuite() {
    benchmarks.push_back(
        {.metrics = {"total_ns"},
         .run = [](Runner&, const Batch&, uint32_t /*count*/) { return Sample{.costs = {100}}; },
         .expected = [](const Batch& /*batch*/, uint32_t /*count*/) { return Checksums{}; },
         .time_to_decide = std::chrono::seconds(600)});
  }

  void check_and_measure_heap() override {}
};

TEST(ExtraRounds, GoOnlyToTheUndecidedUntilTheyAreDecided) {
  const Study study{.name = "scripted"};
  std::map<std::string_view, Subject> subjects;
  RunPlan plan;
  for (const char* name : {"present", "settled", "open"}) {
    plan.subjects.push_back(&(subjects[name] = {study.name, {.name = name}}));
  }
  ScriptedSuite suite;
  suite.benchmarks[0].undecided = [](const std::vector<Row>& rows) {
    const bool has_extra =
        std::ranges::any_of(rows, [](const Row& row) { return !row.extra_rounds.samples.empty(); });
    return has_extra ? Names{} : Names{"present", "open"};
  };
  const Corpus corpus;
  StudyRun run(plan, corpus, {}, study);
  time_benchmarks(run, suite);
  ASSERT_EQ(run.rows.size(), 3);
  for (const Row& row : run.rows) {
    EXPECT_EQ(row.rounds.samples.size(), run.rows[0].rounds.samples.size());
    EXPECT_EQ(row.extra_rounds.samples.size(),
              (row.subject == "present" || row.subject == "open") * row.rounds.samples.size())
        << row.subject;
  }
}

}  // namespace
}  // namespace locbench
