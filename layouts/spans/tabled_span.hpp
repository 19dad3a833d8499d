// span-table: ours. This adapter only gives the harness the header that a compiler would adopt,
// standalone/span_table.hpp, which has the picture of its bytes.
#pragma once

#include <optional>
#include <string_view>

#include "layouts/contract.hpp"
#include "layouts/parts/standalone_units.hpp"
#include "layouts/standalone/span_table.hpp"

namespace locbench {

class TabledSpan {
  using Table = standalone::SpanTable;

 public:
  static constexpr About about{
      .name = "span-table",
      .summary = "Nothing embedded: a byte of differences per item, in blocks; line-table index",
      .origin = "ours",
      .limits =
          "An item is known by its file and ordinal, and a finished file can't change. 2 GiB in a "
          "file",
      .needs = {.file = true, .ordinal = true},
      .adoption =
          {.idea = "nodes and tokens hold nothing, and their byte offsets stand in a compressed "
                   "table that is indexed by a node's or a token's place in its array",
           .tables = "the gap before every token and its width, mostly in one byte; the last token "
                     "of every node and its number of tokens, mostly in one byte; a line table for "
                     "each file, about 2.8 B a line",
           .header = "standalone/span_table.hpp",
           .standalone = "span_table.hpp",
           .table_weights = {2.8, 1, 1}},
  };

  using Token = Nothing;
  using Node = Nothing;
  using File = Table;

  class Builder {
   public:
    explicit Builder(const Source& source)
        : out_(within_limit(source.text), to_standalone(source.encoding)) {}

    Nothing token(const TokenRecord& token) {
      out_.token(raw(token.span.start), raw(token.span.end));
      return {};
    }

    Nothing node(const NodeRecord& node, const auto& /*host*/) {
      if (node.tokens.empty()) [[unlikely]] {
        out_.empty_node(raw(node.span.start));
      } else {
        out_.node(number(node.tokens.first), number(node.tokens.last()));
      }
      return {};
    }

    Nothing synthetic(const TokenRecord& /*token*/) {
      out_.token_without_location();
      return {};
    }

    Nothing synthetic(const NodeRecord& /*node*/, const auto& /*host*/) {
      out_.node_without_location();
      return {};
    }

    File finish(const auto& /*host*/) { return out_.finish(); }

   private:
    static std::string_view within_limit(std::string_view text) {
      if (text.size() > Table::largest_text) refuse_input("a file is 2 GiB or larger");
      return text;
    }

    Table::Builder out_;
  };

  static Location locate(Nothing /*item*/, auto id, const auto& host) {
    const std::optional<standalone::Range> range = host.file().range(number(id));
    return range ? Location{host.uri(), from_standalone(*range)} : Location{};
  }

  static std::optional<Span> offsets(Nothing /*item*/, auto id, const auto& host) {
    return from_standalone(host.file().bytes(number(id)));
  }

  static uint32_t cursor(Position position, const auto& host) {
    return host.file().lines().offset(to_standalone(position));
  }

  static Side side(Nothing /*item*/, auto id, const auto& host, uint32_t cursor) {
    return side_of_bytes(host.file().bytes(number(id)), cursor);
  }

 private:
  static Table::Token number(TokenId id) { return Table::Token{raw(id)}; }
  static Table::Node number(NodeId id) { return Table::Node{raw(id)}; }
};

}  // namespace locbench
