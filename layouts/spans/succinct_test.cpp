#include "layouts/spans/succinct.hpp"

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "layouts/build.hpp"

namespace locbench {
namespace {

/// One line, whose every byte is a token.
struct BuiltLine {
  BuiltLine(uint32_t tokens, const std::vector<TokenSpan>& nodes) : text(tokens, 'a') {
    FileBuild<Succinct> build(store, {&uri, text}, {tokens, static_cast<uint32_t>(nodes.size())},
                              host);
    for (uint32_t i = 0; i < tokens; ++i) build.token({.span = {Offset{i}, Offset{i + 1}}});
    for (const TokenSpan& node : nodes) {
      build.node({.span = {Offset{raw(node.first)}, Offset{raw(node.end)}}, .tokens = node});
    }
    build.finish();
  }

  const Uri uri = "a.txt";
  std::string text;
  Succinct store;
  HostFile<Succinct> host;
};

TEST(Succinct, LocatesNodesThatCameInAnyOrder) {
  for (uint32_t seed = 1; seed <= 200; ++seed) {
    std::mt19937 random(seed);
    const uint32_t tokens = 1 + random() % 300;
    std::vector<TokenSpan> nodes(1 + random() % 200);
    for (TokenSpan& node : nodes) {
      const auto [first, end] = std::minmax({random() % (tokens + 1), random() % (tokens + 1)});
      node = {TokenId(first), TokenId(end)};
    }
    // Some of its blocks are then in order, and some are not.
    std::ranges::sort(std::span(nodes).first(random() % nodes.size()), {}, &TokenSpan::end);
    const BuiltLine line(tokens, nodes);
    Succinct::Walker walker(line.store, line.host);
    for (uint32_t i = 0; i < nodes.size(); ++i) {
      const Location expected{
          &line.uri, {{Line{}, Column{raw(nodes[i].first)}}, {Line{}, Column{raw(nodes[i].end)}}}};
      ASSERT_EQ(Succinct::locate({}, NodeId{i}, line.host), expected) << "seed " << seed;
      ASSERT_EQ(walker.locate({}, NodeId{i}, line.host), expected) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace locbench
