#include "harness/measure/engine/rounds.hpp"

#include <map>
#include <set>

#include <gtest/gtest.h>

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

/// Each subject's sample is its cost, times a factor that `noise` spreads evenly around 1.
class ScriptedSuite final : public Suite {
 public:
  explicit ScriptedSuite(const std::map<std::string_view, std::pair<double, double>>& costs) {
    const auto run = [costs](Runner& runner, const Batch& batch, uint32_t /*count*/) {
      const auto [cost, noise] = costs.at(runner.subject.about.name);
      return Sample{.costs = {cost * (1 + noise * (batch.files[0] / 500.0 - 1))}};
    };
    benchmarks.push_back(
        {.metrics = {"total_ns"},
         .make_batch =
             [](Random& random) { return Batch{{static_cast<uint32_t>(random.below(1001))}}; },
         .run = run,
         .expected = [](const Batch& /*batch*/, uint32_t /*count*/) { return Checksums{}; },
         .time_to_decide = std::chrono::seconds(600)});
  }

  void check_and_measure_heap() override {}
};

TEST(ExtraRounds, GoOnlyToTheSubjectsOfAnOpenDecision) {
  const std::map<std::string_view, std::pair<double, double>> costs{{"present", {100, 0}},
                                                                    {"fast", {90, 0.01}},
                                                                    {"slow", {200, 0.01}},
                                                                    {"open", {105, 0.4}},
                                                                    {"unusable", {105, 0.4}}};
  const Study study{.name = "scripted"};
  std::map<std::string_view, Subject> subjects;
  RunPlan plan;
  for (const auto& [name, cost] : costs) {
    plan.subjects.push_back(&(subjects[name] = {study.name, {.name = name}}));
  }
  ScriptedSuite suite(costs);
  suite.benchmarks[0].decisions.push_back(
      {&subjects["present"], [](const Subject& one) { return one.about.name != "unusable"; },
       [](double /*time*/) { return 1.1; }});
  const Corpus corpus;
  StudyRun run(plan, corpus, {}, study);
  time_benchmarks(run, suite);
  ASSERT_EQ(run.rows.size(), costs.size());
  for (const Row& row : run.rows) {
    EXPECT_EQ(row.rounds.samples.size(), run.rows[0].rounds.samples.size());
    EXPECT_EQ(!row.extra_rounds.samples.empty(), row.subject == "present" || row.subject == "open")
        << row.subject;
  }
}

}  // namespace
}  // namespace locbench
