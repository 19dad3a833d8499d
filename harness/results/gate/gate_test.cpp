// The gate's decisions, each on both sides of its edge, and its readers on damaged text.

#include "harness/results/gate/gate.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "corpora/corpus.hpp"
#include "harness/results/gate/thresholds.hpp"
#include "harness/results/reader.hpp"

namespace locbench::gate {
namespace {

Interval around(Amount value, Amount factor) { return {value, value / factor, value * factor}; }

TEST(Bounds, HoldEveryQuotientOnItsDecimalAndNotOneCountPast) {
  constexpr Amount unit = 1e15L;
  for (int thousandths = 1; thousandths < 3000; ++thousandths) {
    const Amount bound = as_typed(thousandths / 1000.0);
    const auto placement = [&](int extra) {
      return placement_of(quotient(exactly(thousandths * unit + extra), exactly(1000 * unit)),
                          {bound, bound}, 0);
    };
    ASSERT_EQ(placement(0), Placement::within) << thousandths;
    ASSERT_EQ(placement(1), Placement::outside) << thousandths;
    ASSERT_EQ(placement(-1), Placement::outside) << thousandths;
  }
}

TEST(Bounds, FailOnlyAWholeInterval) {
  const Bounds bounds{2, 4};
  EXPECT_EQ(placement_of({3, 2, 4}, bounds, 0), Placement::within);
  EXPECT_EQ(placement_of({5, 4, 6}, bounds, 0), Placement::straddles);
  EXPECT_EQ(placement_of({1, 1, 2}, bounds, 0), Placement::straddles);
  EXPECT_EQ(placement_of({3, 1, 5}, bounds, 0), Placement::straddles);
  EXPECT_EQ(placement_of({5, 4.1, 6}, bounds, 0), Placement::outside);
  EXPECT_EQ(placement_of({1, 1, 1.9}, bounds, 0), Placement::outside);
}

TEST(Quotient, IsUnboundedWhereTheDivisorMayBeZero) {
  const Interval ratio = quotient({4, 2, 6}, {1, -1, 2});
  EXPECT_EQ(ratio.low, 1);
  EXPECT_TRUE(std::isinf(ratio.high));
}

TEST(RelativeTime, TakesTheRoundsThenTheRatioThenTheIntervals) {
  Row partner{.subject = "b", .unit = "ns", .figure = Interval{3, 1, 6}};
  Row row{.subject = "a", .unit = "ns", .figure = Interval{6, 2, 12}};
  row.ratio = Ratio{"b", {7, 7, 7}};
  partner.rounds = {{1, 2, 3, 4, 5, 6}};
  row.rounds = {{2, 4, 6, 8, 10, 12}};
  EXPECT_EQ(shown(relative_figure(row, partner)), "2");
  row.rounds.control = exactly(2);
  EXPECT_EQ(shown(relative_figure(row, partner)), "2 [0.5, 8]");
  row.rounds.samples.pop_back();
  EXPECT_EQ(relative_figure(row, partner).value, 7);
  row.ratio->to = "none";
  EXPECT_EQ(shown(relative_figure(row, partner)), "2 [0.333333, 12]");
}

TEST(Change, SeesOneCountInSixtyFourBits) {
  EXPECT_EQ(change_of(exactly(0x1p63L), exactly(0x1p63L + 1), {}), Change::worse);
  EXPECT_EQ(change_of(exactly(0x1p63L), exactly(0x1p63L - 1), {}), Change::better);
  EXPECT_EQ(change_of(exactly(0.3), exactly(0.1 + 0.2), {}), Change::within);
}

TEST(Change, PassesOnTheThreshold) {
  EXPECT_EQ(change_of(exactly(1000), exactly(1005), {0.005L}), Change::within);
  EXPECT_EQ(change_of(exactly(1000), exactly(1006), {0.005L}), Change::worse);
  EXPECT_EQ(change_of(exactly(-1000), exactly(-995), {0.005L}), Change::within);
  EXPECT_EQ(change_of(exactly(-1000), exactly(-994), {0.005L}), Change::worse);
  EXPECT_EQ(change_of(exactly(0), exactly(1), {0.5L}), Change::worse);
  EXPECT_EQ(change_of(exactly(0), exactly(8), {0, 8}), Change::within);
}

TEST(TimeChange, NeedsSizeAndSignificance) {
  EXPECT_EQ(time_change_of(around(2, 1.01), around(2.2, 1.01), 100, 0.05L), Change::worse);
  EXPECT_EQ(time_change_of(around(2.2, 1.01), around(2, 1.01), 100, 0.05L), Change::better);
  EXPECT_EQ(time_change_of(exactly(2), exactly(2.08), 1, 0.05L), Change::within);
  EXPECT_EQ(time_change_of(around(2, 1.2), around(2.2, 1.2), 1, 0.05L), Change::within);
}

TEST(TimeChange, IsCorrectedForTheNumberOfComparisons) {
  // z is 2.7, whose two-sided chance is 0.0068.
  EXPECT_EQ(time_change_of(around(2, 1.05), around(2.2, 1.05), 7, 0.05L), Change::worse);
  EXPECT_EQ(time_change_of(around(2, 1.05), around(2.2, 1.05), 8, 0.05L), Change::within);
}

constexpr std::string_view results_text = R"({"schema": 1, "context": {"seed": 1},
 "corpora": [{"name": "c", "digest": "d"}], "measurements": [
 {"study": "s", "corpus": "c", "subject": "a", "runtime": "r", "variant": {"k": "v"}, "unit": "ns",
  "metric": "m", "status": "ok", "value": 2, "low": 1, "high": 3, "samples": [1, 2],
  "control": {"value": 1}, "reference": {"to": "f", "value": 2, "low": 1, "high": 3}}]})";
constexpr std::string_view rules_text =
    R"({"schema": 1, "rules": [{"subject": "a", "metric": "m", "relative_to": "a", "max": 9}]})";

TEST(Readers, RefuseEveryTruncation) {
  for (size_t size = 0; size < results_text.size(); ++size) {
    EXPECT_THROW(read_results(results_text.substr(0, size), "r"), InputError) << size;
  }
  for (size_t size = 0; size < rules_text.size(); ++size) {
    EXPECT_THROW(read_rules(rules_text.substr(0, size), "r"), InputError) << size;
  }
}

TEST(Readers, JudgeOrRefuseEveryChangedByte) {
  const Measurements sound(read_results(results_text, "sound.json"));
  const std::vector<Rule> rules = read_rules(rules_text, "rules.json");
  size_t judged = 0;
  for (size_t at = 0; at < results_text.size(); ++at) {
    for (const char byte : std::string_view("0-\"[}x\xFF")) {
      std::string text(results_text);
      text[at] = byte;
      try {
        const Measurements damaged(read_results(text, "damaged.json"));
        EXPECT_THAT(to_csv(damaged), testing::EndsWith("\r\n"));
        EXPECT_THAT(to_junit(check(rules, damaged, false)), testing::HasSubstr("<testcase"));
        EXPECT_THAT(to_markdown(compare(sound, damaged, {})), testing::HasSubstr("worse"));
        ++judged;
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), testing::HasSubstr("damaged.json"));
      }
    }
  }
  EXPECT_GT(judged, 0);
}

}  // namespace
}  // namespace locbench::gate
