// span_table.hpp against plain arrays, with tokens and nodes in any order.
#include "span_table.hpp"

#include "property_test.hpp"

namespace {

using namespace locbench::standalone;
using namespace locbench::property_test;

using Bytes = std::optional<Extent>;
using Token = SpanTable::Token;
using Node = SpanTable::Node;

template <class Item>
void expect_item(const SpanTable& table, Item item, Bytes right, const LineTable& lines) {
  const auto number = static_cast<uint32_t>(item);
  const Bytes found = table.bytes(item);
  const std::optional<Range> range = table.range(item);
  expect(found.has_value() == right.has_value() && range.has_value() == right.has_value(),
         "presence", number);
  if (!found || !right || !range) return;
  expect(found->start == right->start && found->end == right->end, "bytes", number);
  expect(range->start == lines.position(right->start) && range->end == lines.position(right->end),
         "range", number);
}

struct Sample {
  /// One in this many items is out of the ordinary.
  uint32_t rarity = seed % 3 == 0 ? 3 : seed % 3 == 1 ? 100 : 100000;
  std::string text = random_text(seed % 5 == 0 ? 9000 : 400, seed % 16);
  uint32_t size = static_cast<uint32_t>(text.size());
  SpanTable::Builder builder{text};
  std::vector<Bytes> tokens;
  /// A node with tokens has no bytes until they are all known.
  std::vector<Bytes> nodes;
  std::vector<std::optional<std::pair<uint32_t, uint32_t>>> nodes_tokens;
  uint32_t reached = 0;

  bool rarely() const { return below(rarity) == 0; }

  void add_token() {
    const Token expected{static_cast<uint32_t>(tokens.size())};
    if (rarely()) {
      tokens.emplace_back();
      return expect(builder.token_without_location() == expected, "number", tokens.size());
    }
    const uint32_t start = rarely() ? below(size + 9) : reached + below(below(9) == 0 ? 300 : 3);
    reached = rarely() ? below(size + 9) : start + below(20);
    tokens.emplace_back(
        Extent{std::min({start, reached, size}), std::min(std::max(start, reached), size)});
    expect(builder.token(start, reached) == expected, "number", tokens.size());
  }

  void add_node() {
    const Node expected{static_cast<uint32_t>(nodes.size())};
    nodes.emplace_back();
    nodes_tokens.emplace_back();
    if (rarely())
      return expect(builder.node_without_location() == expected, "number", nodes.size());
    if (rarely()) {
      const uint32_t offset = rarely() ? UINT32_MAX : below(size + 9);
      nodes.back() = Extent{std::min(offset, size), std::min(offset, size)};
      return expect(builder.empty_node(offset) == expected, "number", nodes.size());
    }
    const uint32_t last =
        rarely() ? below(tokens.size() + 40) : static_cast<uint32_t>(tokens.size()) - 1;
    const uint32_t first =
        rarely() ? below(tokens.size() + 40) : last - below(below(4) == 0 ? 400 : 20);
    nodes_tokens.back() = {first, last};
    expect(builder.node(Token{first}, Token{last}) == expected, "number", nodes.size());
  }

  Bytes token(uint32_t number) const { return number < tokens.size() ? tokens[number] : Bytes{}; }

  Bytes node(uint32_t number) const {
    if (number >= nodes.size()) return {};
    const auto& edges = nodes_tokens[number];
    if (!edges) return nodes[number];
    const Bytes a = token(edges->first), b = token(edges->second);
    if (!a || !b) return {};
    return Extent{std::min(a->start, b->start), std::max(a->end, b->end)};
  }
};

void check_table() {
  Sample sample;
  for (uint32_t left = below(seed % 2 == 0 ? 70 : 1500); left > 0; --left) {
    below(2) == 0 ? sample.add_token() : sample.add_node();
  }
  SpanTable::Builder builder = std::move(sample.builder);
  SpanTable table = builder.finish();
  const SpanTable moved = std::move(table);
  const LineTable lines(sample.text);
  expect(moved.token_count() == sample.tokens.size() && moved.node_count() == sample.nodes.size(),
         "count", 0);
  for (uint32_t number = 0; number < std::max(moved.token_count(), moved.node_count()) + 40;
       ++number) {
    expect_item(moved, Token{number}, sample.token(number), lines);
    expect_item(moved, Node{number}, sample.node(number), lines);
  }
  expect(!moved.bytes(Token{UINT32_MAX}) && !moved.bytes(Node{UINT32_MAX}), "last number", 0);
  // NOLINTNEXTLINE(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
  expect(!table.bytes(Token{}) && !table.bytes(Node{}), "moved table", 0);
  expect(builder.finish().token_count() == 0, "second finish", 0);
  // NOLINTNEXTLINE(bugprone-use-after-move)
  expect(sample.builder.finish().token_count() == 0, "moved builder", 0);
}

}  // namespace

int main() {
  for (seed = 1; seed <= 300; ++seed) {
    engine.seed(seed);
    check_table();
  }
  std::puts("ok");
}
