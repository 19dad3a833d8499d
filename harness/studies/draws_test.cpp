#include "harness/studies/draws.hpp"

#include <algorithm>
#include <set>

#include <gtest/gtest.h>

#include "corpora/front_end/front_end.hpp"
#include "corpora/front_end/languages.hpp"
#include "harness/studies/rounds.hpp"

namespace locbench {
namespace {

class DrawsTest : public testing::Test {
 protected:
  DrawsTest() {
    for (const char* text : {"a = b", "", "f(a, b)\ng(c)\nh = [1, 2, 3]"}) {
      corpus.files.push_back(parse_file("", text, languages.resolve("javascript")));
    }
    for (const SourceFile& file : corpus.files) {
      files.push_back(&file);
      items += file.tokens.size() + file.nodes.size();
    }
  }

  Queries draw(HostSettings settings, Queries (Draws::*kind)(Random&, uint32_t) const,
               uint32_t count) {
    const Oracle oracle(corpus, settings.encoding, Study::spans);
    return (Draws({files, settings}, oracle).*kind)(random, count);
  }

  static auto ids_of(const Queries& queries) {
    std::vector<std::tuple<uint32_t, bool, uint32_t>> ids;
    for (const Query& query : queries) ids.emplace_back(query.file, +query.is_node, query.item);
    return ids;
  }

  Languages languages;
  Corpus corpus;
  std::vector<const SourceFile*> files;
  size_t items = 0;
  Random random{1};
};

TEST_F(DrawsTest, ReachEveryItemAboutEquallyOften) {
  const auto ids = ids_of(draw({}, &Draws::items, items * 2000));
  const std::set distinct(ids.begin(), ids.end());
  EXPECT_EQ(distinct.size(), items);
  for (const auto& id : distinct) EXPECT_NEAR(std::ranges::count(ids, id), 2000, 300);
}

TEST_F(DrawsTest, DifferFromRoundToRoundAndRepeatWithTheSeed) {
  const auto first = ids_of(draw({}, &Draws::items, 100));
  EXPECT_NE(ids_of(draw({}, &Draws::items, 100)), first);
  random = Random(1);
  EXPECT_EQ(ids_of(draw({}, &Draws::items, 100)), first);
}

TEST_F(DrawsTest, AskForNoTokenThatTheHostHasDropped) {
  for (const auto kind : {&Draws::items, &Draws::runs, &Draws::containments}) {
    for (const Query& query : draw({.keeps_tokens = false}, kind, 1000)) ASSERT_TRUE(query.is_node);
  }
}

TEST_F(DrawsTest, RunsStayInTheirFilesAndAddUp) {
  uint32_t total = 0;
  for (const Query& run : draw({}, &Draws::runs, 1000)) {
    const SourceFile& file = *files[run.file];
    EXPECT_LE(run.item + run.argument, run.is_node ? file.nodes.size() : file.tokens.size());
    total += run.argument;
  }
  EXPECT_EQ(total, 1000);
}

TEST(TurnOrder, GivesEveryWorkerEveryPlaceEquallyOften) {
  constexpr size_t workers = 6;
  std::multiset<std::pair<size_t, size_t>> places;
  for (size_t round = 0; round < 2 * workers; ++round) {
    const auto order = turn_order(workers, round);
    for (size_t place = 0; place < workers; ++place) places.emplace(order[place], place);
  }
  for (size_t i = 0; i < workers * workers; ++i)
    EXPECT_EQ(places.count({i / workers, i % workers}), 2);
}

}  // namespace
}  // namespace locbench
