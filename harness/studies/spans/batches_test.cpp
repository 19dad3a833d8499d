#include "harness/studies/spans/batches.hpp"

#include <algorithm>

#include <gtest/gtest.h>

#include "corpora/front_end/front_end.hpp"
#include "corpora/front_end/languages.hpp"

namespace locbench {
namespace {

class SpanBatches : public testing::Test {
 protected:
  SpanBatches() {
    for (const char* text : {"a = b", "", "f(a, b)\ng(c)\nh = [1, 2, 3]"}) {
      corpus.files.push_back(parse_file("", text, languages.resolve("javascript")));
    }
    for (const SourceFile& file : corpus.files) {
      files.push_back(&file);
      items += file.tokens.size() + file.nodes.size();
    }
  }

  Queries queries(HostSettings settings, Queries (SpanSampler::*kind)(Random&, uint32_t) const,
                  uint32_t count) {
    const ItemRanges ranges(corpus, settings.encoding);
    return (SpanSampler({files, settings}, ranges).*kind)(random, count);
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

TEST_F(SpanBatches, ReachEveryItemAboutEquallyOften) {
  const auto ids = ids_of(queries({}, &SpanSampler::items, items * 2000));
  const std::set distinct(ids.begin(), ids.end());
  EXPECT_EQ(distinct.size(), items);
  for (const auto& id : distinct) EXPECT_NEAR(std::ranges::count(ids, id), 2000, 300);
}

TEST_F(SpanBatches, DifferFromRoundToRoundAndRepeatWithTheSeed) {
  const auto first = ids_of(queries({}, &SpanSampler::items, 100));
  EXPECT_NE(ids_of(queries({}, &SpanSampler::items, 100)), first);
  random = Random(1);
  EXPECT_EQ(ids_of(queries({}, &SpanSampler::items, 100)), first);
}

TEST_F(SpanBatches, AskForNoTokenThatTheHostHasDropped) {
  for (const auto kind : {&SpanSampler::items, &SpanSampler::runs, &SpanSampler::containments}) {
    for (const Query& query : queries({.keeps_tokens = false}, kind, 1000))
      ASSERT_TRUE(query.is_node);
  }
}

TEST_F(SpanBatches, RunsStayInTheirFilesAndAddUp) {
  uint32_t total = 0;
  for (const Query& run : queries({}, &SpanSampler::runs, 1000)) {
    const SourceFile& file = *files[run.file];
    EXPECT_LE(run.item + run.argument, run.is_node ? file.nodes.size() : file.tokens.size());
    total += run.argument;
  }
  EXPECT_EQ(total, 1000);
}

}  // namespace
}  // namespace locbench
