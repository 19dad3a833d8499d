#include "harness/heap/dominators.hpp"

#include <algorithm>

#include <gtest/gtest.h>

#include "corpora/random.hpp"

namespace locbench {
namespace {

/// How many nodes the root reaches without passing `gone`.
uint64_t reached_without(const Graph& graph, uint32_t gone) {
  std::vector<uint32_t> seen{0};
  for (size_t at = 0; at < seen.size(); ++at) {
    for (const uint32_t to : graph.from(seen[at])) {
      if (to != gone && std::ranges::count(seen, to) == 0) seen.push_back(to);
    }
  }
  return seen.size();
}

TEST(Dominators, ANodeRetainsWhatItsRemovalWouldFree) {
  for (uint64_t seed = 1; seed <= 500; ++seed) {
    Random random(seed);
    const auto size = static_cast<uint32_t>(1 + random.below(40));
    Graph graph;
    for (uint32_t node = 0; node < size; ++node) {
      for (uint64_t left = random.below(4); left > 0; --left) {
        graph.targets.push_back((node + random.below(seed % 2 == 0 ? size : 5)) % size);
      }
      graph.firsts.push_back(graph.targets.size());
    }
    // Sums of these pass 32 bits.
    constexpr uint64_t each = 1 << 30;
    ByteCounts own;
    while (own.size() < size) own.push_back(each);
    DominatorTree tree(graph);
    tree.find_owners(own);
    const ByteCounts& retained = tree.retained;
    ASSERT_EQ(retained[0], each * size);
    for (uint32_t node = 1; node < size; ++node) {
      const uint64_t freed = reached_without(graph, size) - reached_without(graph, node);
      ASSERT_EQ(retained[node], each * std::max<uint64_t>(freed, 1)) << "seed " << seed;
    }
  }
}

TEST(Dominators, SurviveAChainAMillionDeepThatPointsBack) {
  constexpr uint32_t depth = 1'000'000;
  Graph graph;
  for (uint32_t node = 0; node < depth; ++node) {
    graph.targets.insert(graph.targets.end(), {(node + 1) % depth, node / 2});
    graph.firsts.push_back(graph.targets.size());
  }
  DominatorTree tree(graph);
  ByteCounts own;
  own.resize(depth);
  tree.find_owners(own);
  EXPECT_EQ(tree.owner[depth - 1], depth - 2);
  EXPECT_EQ(tree.extent[1], depth - 1);
}

}  // namespace
}  // namespace locbench
