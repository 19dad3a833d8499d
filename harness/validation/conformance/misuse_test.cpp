// Every registered layout, with nodes in other orders than the contract's. It gives the right
// place, or a refusal.
#include <algorithm>

#include <gtest/gtest.h>

#include "harness/measure/oracles/edge_cases.hpp"
#include "harness/measure/oracles/samples.hpp"
#include "harness/studies/children/oracle.hpp"
#include "harness/studies/spans/oracle.hpp"
#include "harness/validation/conformance/all_subjects.hpp"

namespace locbench {
namespace {

enum class NodeOrder : uint8_t { siblings_moved, pre_order, shuffled, by_end };

void shuffle(std::vector<uint32_t>& ordinals, Random& random) {
  for (uint32_t left = ordinals.size(); left > 1; --left) {
    std::swap(ordinals[left - 1], ordinals[random.below(left)]);
  }
}

/// For each new ordinal, the old one.
std::vector<uint32_t> reordered(const SourceFile& file, NodeOrder order, Random& random) {
  std::vector<uint32_t> ordinals;
  for (std::vector<uint32_t> left{static_cast<uint32_t>(file.nodes.size() - 1)}; !left.empty();) {
    const uint32_t parent = ordinals.emplace_back(left.back());
    left.pop_back();
    std::vector<uint32_t> children;
    for (uint32_t after = parent; after > parent - file.nodes[parent].descendants;) {
      after -= file.nodes[children.emplace_back(after - 1)].descendants + 1;
    }
    if (order == NodeOrder::siblings_moved) shuffle(children, random);
    left.insert(left.end(), children.begin(), children.end());
  }
  if (order == NodeOrder::siblings_moved) std::ranges::reverse(ordinals);
  if (order == NodeOrder::shuffled) shuffle(ordinals, random);
  if (order == NodeOrder::by_end) {
    // Of those that end together, the parent then comes first. Only the root stays last.
    std::ranges::stable_sort(ordinals, {}, [&](uint32_t node) {
      return node + 1 == file.nodes.size() ? Offset{UINT32_MAX} : file.nodes[node].span.end;
    });
  }
  return ordinals;
}

/// One file. The last seeds give a tiny one. Else with an even seed it has over 1 KiB, so that a
/// counter has several places to restart from.
Corpus untidy_corpus(uint64_t seed) {
  Random random(seed);
  if (seed > 24) {
    Corpus tiny = corpus_of_texts({"a = b + -c; d"});
    tiny.replayed = true;
    return tiny;
  }
  std::string text;
  while (text.size() < 3000)
    text += "f(é, [a + 😀b]);\r\n" + std::string(random.below(200), ' ') + "if (x) { y }\n";
  Corpus corpus = corpus_of_texts({seed % 2 == 0 ? text : sample_text(random)});
  corpus.replayed = true;
  corpus.files[0] = made_untidy(std::move(corpus.files[0]), random);
  return corpus;
}

/// A layout's answers about the reordered nodes, against the oracle's about the same nodes in
/// order.
void check_spans(const SpanInstance& layout, const SpanOracle& oracle, const SourceFile& file,
                 std::span<const uint32_t> ordinals) {
  const auto ask = [&](SpanQuery kind, const Query& query) {
    Answer answer;
    layout.answer(kind, query, {&answer, 1});
    return answer;
  };
  const auto place = [](const Location& location) {
    return std::pair(bool(location), location.range);
  };
  const auto expected = [&](uint32_t ordinal) {
    return oracle.answer(SpanQuery::random, file, {0, ordinal, {}, 0, true}).location;
  };
  std::vector<Answer> walked(ordinals.size());
  layout.answer(SpanQuery::ordered, {0, 0, {}, static_cast<uint32_t>(ordinals.size()), true},
                walked);
  for (uint32_t node = 0; node < ordinals.size(); ++node) {
    const Location right = expected(ordinals[node]);
    Query query{0, node, right.range.start, 0, true};
    ASSERT_EQ(place(ask(SpanQuery::random, query).location), place(right)) << "node " << node;
    ASSERT_EQ(place(walked[node].location), place(right)) << "in order, node " << node;
    ASSERT_EQ(ask(SpanQuery::contains, query).number,
              oracle.answer(SpanQuery::contains, file, {0, ordinals[node], query.position, 0, true})
                  .number);
    if (node % 64 != 0 && ordinals.size() > 64) continue;
    const uint32_t found = ask(SpanQuery::hover, query).number;
    const uint32_t innermost = oracle.answer(SpanQuery::hover, file, query).number;
    // The oracle stops at a node without a location, and a search of all nodes looks below it.
    if (innermost == 0) continue;
    ASSERT_NE(found, 0) << "hover at node " << node;
    const Range own = expected(ordinals[found - 1]).range, most = expected(innermost - 1).range;
    ASSERT_TRUE(most.start <= own.start && own.start <= query.position &&
                query.position < own.end && own.end <= most.end)
        << "hover at node " << node;
  }
}

class Misuse : public testing::TestWithParam<const Subject*> {};

TEST_P(Misuse, NodesInAnyOrderGetRightAnswersOrARefusal) {
  const Subject& subject = *GetParam();
  for (uint64_t seed = 1; seed <= 28; ++seed) {
    SCOPED_TRACE(seed);
    const auto order = static_cast<NodeOrder>(seed > 24 ? seed % 4 : seed / 2 % 4);
    // The lossy layout is right only on short lines, which the even seeds have.
    if (subject.about.lossy && seed % 2 != 0) continue;
    const Corpus tidy = untidy_corpus(seed);
    Corpus moved = untidy_corpus(seed);
    Random random(seed);
    const std::vector<uint32_t> ordinals = reordered(tidy.files[0], order, random);
    const std::vector<NodeRecord> nodes = moved.files[0].nodes;
    std::ranges::transform(ordinals, moved.files[0].nodes.begin(),
                           [&](uint32_t old) { return nodes[old]; });
    const EdgeCaseJob run(moved, {}, false);
    const auto layout = subject.make<LayoutInstance>(run.job);
    try {
      layout->build(0);
    } catch (const LimitReached& refusal) {
      const bool reads_children =
          subject.about.name == "relative-widths" || subject.about.name == "object-tree";
      EXPECT_TRUE(reads_children && order != NodeOrder::siblings_moved) << refusal.what();
      continue;
    }
    if (subject.study == spans_study) {
      check_spans(static_cast<const SpanInstance&>(*layout), SpanOracle(tidy, Encoding::utf16),
                  tidy.files[0], ordinals);
      continue;
    }
    const ItemRanges ranges(tidy, Encoding::utf16);
    const auto& children = static_cast<const ChildrenInstance&>(*layout);
    for (uint32_t node = 0; node < ordinals.size(); ++node) {
      ASSERT_EQ(children.answer(ChildQuery::node, {0, node, {}, 0, true}).range,
                ranges.locate(tidy.files[0], true, ordinals[node]).range)
          << "node " << node;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    Registry, Misuse, testing::ValuesIn(subjects_but_the_baseline({spans_study, children_study})),
    subject_test_name);

}  // namespace
}  // namespace locbench
