#include "harness/results/intervals.hpp"

#include <fstream>
#include <numeric>
#include <random>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "corpora/random.hpp"

namespace locbench {
namespace {

Samples one_to(size_t count) {
  Samples samples(count);
  std::iota(samples.rbegin(), samples.rend(), 1);
  return samples;
}

TEST(Median, TakesTheRanksOfTheSignTest) {
  // The binomial tails: 2 x 1/64 for 6, 2 x 79/4096 for 12, and 0.0385 for 40.
  for (const auto& [count, low] :
       {std::pair{6, 1}, {9, 2}, {12, 3}, {20, 6}, {40, 14}, {100, 40}}) {
    const Interval median = median_of(one_to(count));
    EXPECT_EQ(median.value, (count + 1) / 2.0);
    EXPECT_EQ(median.low, low) << count;
    EXPECT_EQ(median.high, count + 1 - low) << count;
  }
  EXPECT_EQ(median_of(one_to(10000)).low, 4902);
}

TEST(Median, HoldsTheTruthAsOftenAsItSays) {
  Random random(1);
  int held = 0;
  for (int run = 0; run < 2000; ++run) {
    Samples samples(20);
    // A long tail, whose median is 2.
    for (double& sample : samples) sample = 1e6 / static_cast<double>(1 + random.below(1000000));
    held += median_of(samples).holds(2) ? 1 : 0;
  }
  EXPECT_GE(held, 1900);
  EXPECT_LE(held, 1950);
}

TEST(PairedRatio, CancelsTheDriftThatRoundsShare) {
  const Samples drifting{1, 9, 2, 30, 4, 7};
  const Samples doubled{2, 18, 4, 60, 8, 14};
  const Interval ratio = paired_ratio({doubled}, {drifting});
  EXPECT_EQ(ratio.low, 2);
  EXPECT_EQ(ratio.high, 2);
  EXPECT_FALSE(ratio.holds(1));
}

TEST(PairedRatio, GivesItsTestVectors) {
  const auto cases = nlohmann::json::parse(
      std::ifstream(LOCBENCH_SOURCE_DIR "/harness/results/paired_ratio_vectors.json"));
  ASSERT_FALSE(cases.empty());
  const auto rounds = [](const nlohmann::json& side) {
    return Rounds{side["samples"], exactly(side["control"].get<double>())};
  };
  for (const auto& vector : cases) {
    SCOPED_TRACE(vector["name"].dump());
    const Interval ratio = paired_ratio(rounds(vector["above"]), rounds(vector["below"]));
    const Interval inverse = paired_ratio(rounds(vector["below"]), rounds(vector["above"]));
    for (const auto& [key, figure, opposite] : {std::tuple{"value", ratio.value, inverse.value},
                                                {"low", ratio.low, inverse.high},
                                                {"high", ratio.high, inverse.low}}) {
      EXPECT_NEAR(figure / vector[key].get<double>(), 1, 1e-9) << key;
      EXPECT_NEAR(opposite * vector[key].get<double>(), 1, 1e-9) << key;
    }
  }
}

/// Two equal subjects, each of whose workers keeps a bias of 4% for all its rounds.
TEST(PairedRatio, HoldsTheTruthOnlyWithTheControls) {
  constexpr int runs = 1000;
  std::mt19937_64 random(1);
  const auto worker = [&] {
    const double bias = std::lognormal_distribution(0.0, 0.04)(random);
    Samples samples(12);
    for (double& time : samples) time = bias * std::lognormal_distribution(0.0, 0.05)(random);
    return samples;
  };
  int held = 0;
  int held_by_rounds_alone = 0;
  for (int run = 0; run < runs; ++run) {
    const Rounds above = rounds_of({worker(), worker()});
    const Rounds below = rounds_of({worker(), worker()});
    held += paired_ratio(above, below).holds(1);
    held_by_rounds_alone += paired_ratio({above.samples}, {below.samples}).holds(1);
  }
  EXPECT_GT(held, 0.93 * runs);
  EXPECT_LT(held_by_rounds_alone, 0.9 * runs);
}

TEST(Interval, SpansTwoWorkersThatDisagree) {
  const Interval both = time_of({Samples(30, 4), Samples(30, 9)});
  EXPECT_EQ(both.value, 6);
  EXPECT_EQ(both.low, 4);
  EXPECT_EQ(both.high, 9);
}

}  // namespace
}  // namespace locbench
