#include "harness/measure/oracles/samples.hpp"

#include <array>
#include <string_view>
#include <vector>

namespace locbench {
namespace {

std::string repeated(std::string_view piece, size_t times) {
  std::string text;
  while (times-- > 0) text += piece;
  return text;
}

std::string sample_piece(Random& random) {
  static constexpr auto pieces =
      std::to_array<std::string_view>({"a",
                                       "name",
                                       "é",
                                       "名前",
                                       "𝒳",
                                       "x😀y",
                                       "1",
                                       "0x1F",
                                       "2.5e-3",
                                       " ",
                                       " ",
                                       " ",
                                       "  ",
                                       "\t",
                                       "\n",
                                       "\n",
                                       "\r\n",
                                       "\r",
                                       "\n\r",
                                       "(",
                                       ")",
                                       "[",
                                       "]",
                                       "{",
                                       "}",
                                       ",",
                                       ";",
                                       ".",
                                       "=",
                                       "+",
                                       "/",
                                       "=>",
                                       ">>>=",
                                       "if ",
                                       "return ",
                                       "function f",
                                       "let v = ",
                                       "f(a, b)",
                                       "a.b.c",
                                       "'s'",
                                       "\"é😀\"",
                                       "= /[/]é+/g",
                                       "`t`",
                                       "`a${",
                                       "}b${",
                                       "}c`",
                                       "`é\r\n${`${`${`${x}`}`}`}😀`",
                                       "// é\n",
                                       "/* 😀\r\n*/",
                                       "class C { m(p) { return p + 1 } }\n"});
  static constexpr auto fillers = std::to_array<std::string_view>({"x", "é", "😀", "名x"});
  const std::string_view filler = fillers[random.below(fillers.size())];
  switch (random.below(120)) {
    case 0:
      return "'" + repeated(filler, random.below(700)) + "'";
    case 1:
      return "/*" + repeated(std::string(filler) + "\r\n", random.below(300)) + "*/";
    case 2:
      return repeated(" ", random.below(600));
    case 3:
      return repeated(random.below(2) == 0 ? "\n" : "\r\n", random.below(300));
    case 4:
      return "[" + repeated(std::string(filler) + ",", random.below(300)) + "]";
    case 5:
      return "`" + repeated(std::string(filler) + "\n", random.below(100)) + "`";
    default:
      return std::string(pieces[random.below(pieces.size())]);
  }
}

/// Mixes tokens in, and notes where a span of the old ones now begins and ends.
class TokenMix {
 public:
  TokenMix(const std::vector<TokenRecord>& old, Random& random) {
    for (const TokenRecord& token : old) {
      auto first = static_cast<uint32_t>(tokens.size());
      const Offset before = tokens.empty() ? Offset{} : tokens.back().span.end;
      const Offset place = random.below(2) == 0 ? before : token.span.start;
      const uint64_t choice = random.below(40);
      if (choice == 0) tokens.push_back({.span = {before, before}, .synthetic = true});
      // An empty token stands alone, opens the nodes that follow, or closes those before.
      if (choice >= 1 && choice <= 3)
        tokens.push_back({.span = {place, place}, .kind = token.kind});
      if (choice == 3 && !ends_.empty()) ++ends_.back();
      if (choice != 2) first = tokens.size();
      firsts_.push_back(first);
      tokens.push_back(token);
      ends_.push_back(tokens.size());
    }
  }

  void move(TokenSpan& held, Span& span) const {
    if (held.empty()) return;
    held = {TokenId{firsts_[raw(held.first)]}, TokenId{ends_[raw(held.last())]}};
    span = {tokens[raw(held.first)].span.start, tokens[raw(held.last())].span.end};
  }

  std::vector<TokenRecord> tokens;

 private:
  std::vector<uint32_t> firsts_;
  std::vector<uint32_t> ends_;
};

std::vector<uint32_t> parents_of(const std::vector<NodeRecord>& nodes) {
  std::vector<uint32_t> parents(nodes.size());
  for (uint32_t parent = 0; parent < nodes.size(); ++parent) {
    for (uint32_t after = parent; after > parent - nodes[parent].descendants;) {
      parents[after - 1] = parent;
      after -= nodes[after - 1].descendants + 1;
    }
  }
  return parents;
}

/// A sibling to follow `node`: an empty node, or a leaf that holds one empty token.
NodeRecord sibling_after(const NodeRecord& node, const NodeRecord& parent, const NodeRecord& next,
                         const std::vector<TokenRecord>& tokens) {
  const TokenId place = node.tokens.end;
  NodeRecord sibling{.span = {node.span.end, node.span.end}, .tokens = {place, place}};
  if (place == parent.tokens.end || tokens[raw(place)].synthetic) return sibling;
  const Span following = tokens[raw(place)].span;
  sibling.span = {following.start, following.start};
  const bool free = &next == &parent || raw(next.tokens.first) > raw(place);
  if (following.width() == 0 && free) sibling.tokens.end = TokenId{raw(place) + 1};
  return sibling;
}

}  // namespace

std::string sample_text(Random& random) {
  std::string text = random.below(5) == 0 ? "\xEF\xBB\xBF" : "";
  for (uint64_t left = random.below(random.below(4) == 0 ? 6 : 400); left > 0; --left) {
    text += sample_piece(random);
  }
  return text;
}

SourceFile made_untidy(SourceFile file, Random& random) {
  TokenMix mix(file.tokens, random);
  for (NamedChild& child : file.named) mix.move(child.tokens, child.span);
  for (NodeRecord& node : file.nodes) mix.move(node.tokens, node.span);
  file.tokens = std::move(mix.tokens);

  const std::vector<NodeRecord> old = std::exchange(file.nodes, {});
  const std::vector<uint32_t> parents = parents_of(old);
  std::vector<uint32_t> moved;
  for (size_t i = 0; i < old.size(); ++i) {
    moved.push_back(file.nodes.size());
    NodeRecord& node = file.nodes.emplace_back(old[i]);
    node.descendants = moved[i] - moved[i - old[i].descendants];
    if (i + 1 == old.size()) break;
    node.synthetic = random.below(30) == 0;
    if (random.below(12) != 0) continue;
    size_t next = i + 1;
    while (next != parents[i] && parents[next] != parents[i]) next = parents[next];
    file.nodes.push_back(sibling_after(old[i], old[parents[i]], old[next], file.tokens));
    file.nodes.back().synthetic = random.below(4) == 0;
  }
  return file;
}

}  // namespace locbench
