#include "layouts/spans/succinct_file.hpp"

#include <algorithm>
#include <random>
#include <vector>

#include <gtest/gtest.h>

namespace locbench::succinct {
namespace {

/// Counts on both sides of a block's end.
constexpr std::array<uint32_t, 8> counts{0, 1, 31, 32, 33, 64, 65, 500};

/// Below 2^width, and more often small than not.
uint32_t step(std::mt19937& random, uint32_t width) {
  return random() & bits_below(random() % (width + 1));
}

std::vector<Position> draw_boundaries(std::mt19937& random, uint32_t tokens, uint32_t width) {
  std::vector<Position> boundaries(size_t{2} * tokens);
  const uint32_t per_line = 1 + step(random, 8);
  Position at{Line{1}};
  for (Position& boundary : boundaries) {
    if (random() % per_line == 0) at = {Line{raw(at.line) + 1 + step(random, width)}};
    at.column = Column{raw(at.column) + step(random, width)};
    boundary = at;
  }
  return boundaries;
}

void expect_boundaries(const std::vector<Position>& boundaries) {
  FileWriter out;
  for (size_t i = 0; i < boundaries.size(); i += 2) out.token({boundaries[i], boundaries[i + 1]});
  const File file = out.finish();
  ASSERT_EQ(file.boundaries_up_to({}), 0);
  for (size_t i = 0; i < boundaries.size(); ++i) {
    ASSERT_EQ(file.boundary(i), boundaries[i]) << i;
    const TokenBlock block = file.token_block(i / TokenBlock::size);
    TokenBlock::Unpacked unpacked;
    unpacked.assign(block);
    ASSERT_EQ(unpacked[i % TokenBlock::size], boundaries[i]) << i;
    const size_t start = i - i % 2;
    ASSERT_EQ(block.token(start % TokenBlock::size),
              (Range{boundaries[start], boundaries[start + 1]}));
    for (const uint32_t shift : {0U, 1U, ~0U}) {
      const Position near{boundaries[i].line, Column{raw(boundaries[i].column) + shift}};
      ASSERT_EQ(std::min(file.boundaries_up_to(near), boundaries.size()),
                std::ranges::upper_bound(boundaries, near) - boundaries.begin());
    }
  }
}

TEST(SuccinctFile, HoldsBoundariesAtAnyDistance) {
  std::mt19937 random(1);
  for (uint32_t width = 0; width <= 22; ++width) {
    for (const uint32_t count : counts) expect_boundaries(draw_boundaries(random, count, width));
  }
}

TEST(SuccinctFile, HoldsNodesOfAnySize) {
  std::mt19937 random(1);
  for (uint32_t width = 0; width <= 22; ++width) {
    for (const uint32_t count : counts) {
      std::vector<TokenSpan> nodes(count);
      FileWriter out;
      uint32_t end = 1;
      for (TokenSpan& node : nodes) {
        end += step(random, width);
        node = {TokenId{end - 1 - step(random, 31) % end}, TokenId{end}};
        out.node(node);
      }
      const File file = out.finish();
      for (uint32_t i = 0; i < count; ++i) ASSERT_EQ(file.tokens_of(NodeId{i}), nodes[i]) << i;
    }
  }
}

TEST(SuccinctFile, TellsSyntheticItemsFromEmptyOnes) {
  const auto is_synthetic = [](uint32_t i) { return i % 3 == 0 && i < 100; };
  FileWriter out;
  for (uint32_t i = 0; i < 200; ++i) {
    if (is_synthetic(i)) {
      out.synthetic_token();
      out.synthetic_node();
    } else {
      out.token({{Line{i}}, {Line{i}}});
      out.empty_node({Line{i}, Column{7}});
    }
  }
  const File file = out.finish();
  for (uint32_t i = 0; i < 200; ++i) {
    EXPECT_EQ(file.synthetic(TokenId{i}), is_synthetic(i)) << i;
    EXPECT_TRUE(file.tokens_of(NodeId{i}).empty()) << i;
    EXPECT_EQ(file.position_of(NodeId{i}),
              is_synthetic(i) ? std::nullopt : std::optional(Position{Line{i}, Column{7}}));
  }
}

}  // namespace
}  // namespace locbench::succinct
