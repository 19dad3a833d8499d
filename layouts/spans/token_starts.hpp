// token-starts: Zig's and Carbon's. A token holds its start, and a node holds one token.
//
//   token | start 32 |
//   node  | main token 26 | through its last child 1 | trailing tokens 5 |
//
// A token's end follows from its kind's fixed spelling, or from lexing it again. A node's end is
// found by going down through last children and adding up the tokens that trail each.
//
// Where it differs: Zig knows from a node's kind how many tokens trail, and our trees are of any
// language, so the node counts them, with an overflow table. The host links a node to its last
// child and not its first, so the main token is always the first. A long way down is cut short in
// the same table. Both compilers keep their tokens: where the host drops its own, the layout keeps
// a start and a byte for the kind, as Zig does. Lines come from an index, as in Carbon, since Zig
// counts them from the top of the file each time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "layouts/contract.hpp"
#include "layouts/indexes/binary_search.hpp"
#include "layouts/line_index.hpp"
#include "layouts/parts/indexed_summary.hpp"
#include "layouts/parts/marks.hpp"
#include "layouts/parts/side_table.hpp"
#include "layouts/parts/token_ends.hpp"

namespace locbench {

template <RestartableLexer Lexer, LineIndex Index = BinarySearch>
class TokenStarts {
  static constexpr IndexedSummary summary{
      "A start per token, and a main token per node whose children give its end", Index::about};

  static constexpr int main_bits = 26;
  static constexpr uint32_t no_token = (uint32_t{1} << main_bits) - 1;
  /// Values of `trailing` that send a query to the overflow table: for an offset, for a last token.
  static constexpr uint32_t empty = 30;
  static constexpr uint32_t many = 31;
  static constexpr uint32_t longest_descent = 64;
  /// Of a token's mark, so that none is 0.
  static constexpr uint32_t base = 1;

 public:
  static constexpr About about{
      .name = "token-starts",
      .summary = summary.view(),
      .origin = "Zig, Carbon",
      .limits = "2 GiB and 2^26 tokens a file",
      .needs = {.text = true, .lexer = true, .file = true, .ordinal = true, .tree = true},
      .token = {.embedded = {.words = 1, .names = "start"}},
      .node = {.embedded = {.words = 1,
                            .names = "first token and a count of the tokens after its last child"}},
      .adoption =
          {.idea = "tokens store their start, and nodes store their first token's index. An end is "
                   "found by walking down the tree and lexing one token again",
           .tables = "a table of line starts for each file, 4 B a line; the nodes and tokens that "
                     "don't fit, 8 B each; 5 B for each token, if the compiler drops its own",
           .table_weights = {1, 0, 0}},
  };

  using Token = Mark;
  struct Node {
    uint32_t main : main_bits = no_token;
    uint32_t through_child : 1 = 0;
    /// Tokens after its last child, or after its main token.
    uint32_t trailing : 5 = 0;
  };
  static_assert(sizeof(Node) == 4);

  struct Table {
    Index lines;
    TokenEnds<Lexer> ends;
    SideTable<uint32_t> overflow;  ///< By node.
    /// Both empty while the host has its tokens.
    std::vector<Mark> starts;
    std::vector<uint8_t> fixed_widths;

    auto owned() const { return std::tie(lines, ends, overflow, starts, fixed_widths); }
  };
  using File = std::unique_ptr<Table>;

  class Builder {
   public:
    explicit Builder(const Source& source) : keeps_tokens_(source.keeps_tokens) {
      if ((source.text.size() + base) >> Mark::value_bits != 0) {
        refuse_input("a file has 2 GiB or more");
      }
      table_ = std::make_unique<Table>(
          Table{.lines = Index(source.text, source.encoding), .ends = TokenEnds<Lexer>(source)});
    }

    Mark token(const TokenRecord& token) {
      const uint32_t start = base + raw(token.span.start);
      if (token.span.width() == 0) [[unlikely]] {
        return Mark::point(start);
      }
      table_->ends.note(token);
      return Mark::token(start);
    }

    Node node(const NodeRecord& node, const auto& host) {
      if (raw(node.tokens.end) > no_token) refuse_input("a file has 2^26 tokens or more");
      const uint32_t id = host.node_count();
      if (node.tokens.empty()) {
        table_->overflow.add(id, raw(node.span.start));
        return {0, 0, empty};
      }
      const uint32_t main = raw(node.tokens.first);
      const uint32_t last = raw(node.tokens.last());
      const bool through_child = node.descendants != 0 && id != 0 && before_.after == id;
      const uint32_t trailing = last - (through_child ? before_.last : main);
      before_ = {id + 1, last, through_child ? before_.descent + 1 : 0};
      if (trailing < empty && before_.descent <= longest_descent) {
        return {main, through_child, trailing};
      }
      table_->overflow.add(id, last);
      before_.descent = 0;
      return {main, 0, many};
    }

    File finish(const auto& host) {
      table_->ends.shrink();
      table_->overflow.shrink();
      if (!keeps_tokens_) keep_tokens(host);
      return std::move(table_);
    }

   private:
    void keep_tokens(const auto& host) {
      table_->starts.resize(host.token_count());
      table_->fixed_widths.resize(host.token_count());
      for (uint32_t id = 0; id < host.token_count(); ++id) {
        const Mark start = table_->starts[id] = host[TokenId{id}];
        if (!start.located() || start.is_point()) continue;
        const uint32_t width = table_->ends.fixed_width(host.fixed(TokenId{id}).kind);
        table_->fixed_widths[id] = width <= UINT8_MAX ? width : 0;
      }
    }

    File table_;
    bool keeps_tokens_;
    /// The last node that had tokens.
    struct {
      uint32_t after = 0;  ///< The ordinal that follows it.
      uint32_t last = 0;
      uint32_t descent = 0;  ///< Steps that a query takes to find `last`.
    } before_;
  };

  static Location locate(const auto& item, auto id, const auto& host) {
    if (!located(item, id, host)) return {};
    return {host.uri(), host.file()->lines.range({start(item, id, host), end(item, id, host)})};
  }

  static std::optional<Span> offsets(Mark token, TokenId id, const auto& host) {
    return span_of(token, id, host);
  }
  static std::optional<Span> offsets(Node node, NodeId id, const auto& host) {
    return span_of(node, id, host);
  }

  static Offset cursor(Position position, const auto& host) {
    return host.file()->lines.offset(position);
  }

  static Side side(const auto& item, auto id, const auto& host, Offset cursor) {
    if (!located(item, id, host) || cursor < start(item, id, host)) return Side::ahead;
    return cursor < end(item, id, host) ? Side::around : Side::behind;
  }

 private:
  static bool located(Mark token, TokenId id, const auto& host) {
    return token.located() && (host.has(id) || raw(id) < host.file()->starts.size());
  }
  static bool located(Node node, NodeId id, const auto& host) {
    return node.main != no_token && host.has(id);
  }

  static std::optional<Span> span_of(const auto& item, auto id, const auto& host) {
    if (!located(item, id, host)) return {};
    return Span{start(item, id, host), end(item, id, host)};
  }

  static Mark mark(TokenId id, const auto& host) {
    const Table& table = *host.file();
    return table.starts.empty() ? host[id] : table.starts[raw(id)];
  }

  static Offset start(Mark token, TokenId /*id*/, const auto& /*host*/) {
    return Offset{token.value() - base};
  }

  static Offset end(Mark token, TokenId id, const auto& host) {
    const Offset from = start(token, id, host);
    if (token.is_point()) return from;
    const Table& table = *host.file();
    const uint32_t width = table.starts.empty() ? table.ends.fixed_width(host.fixed(id).kind)
                                                : table.fixed_widths[raw(id)];
    if (width == 0) return table.ends.end_of(from);
    // Another lexer's kinds may promise more than the text holds.
    return Offset{std::min(raw(from) + width, table.ends.text_size())};
  }

  static Offset start(Node node, NodeId id, const auto& host) {
    if (node.trailing == empty) return Offset{host.file()->overflow.at(raw(id))};
    const TokenId main{node.main};
    return start(mark(main, host), main, host);
  }

  static Offset end(Node node, NodeId id, const auto& host) {
    if (node.trailing == empty) return start(node, id, host);
    uint32_t trailing = 0;
    for (; node.through_child; node = host[id]) {
      trailing += node.trailing;
      id = NodeId{raw(id) - 1};
    }
    const uint32_t innermost =
        node.trailing == many ? host.file()->overflow.at(raw(id)) : node.main + node.trailing;
    const TokenId last{innermost + trailing};
    return end(mark(last, host), last, host);
  }
};

}  // namespace locbench
