// token-table: Vox today. A table with an entry per token, which outlives the parser.
//
//   token |                                 its ordinal is its index
//   node  | first token 32 | last token 32 |
//   entry | start 32 | end 32 | line 32 | column 32 |
//
// Where it differs: Vox has one table for a compilation, and the host's tokens are per file, so the
// table is too, and the file is known from context. A node holds its last token too, and one
// without tokens adds an entry. An end's line and column are counted through the token's text.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "layouts/contract.hpp"
#include "layouts/parts/expected_tokens.hpp"
#include "layouts/parts/line_search.hpp"
#include "layouts/parts/trackers.hpp"

namespace locbench {

class TokenTable {
  static constexpr uint32_t nowhere = std::numeric_limits<uint32_t>::max();

 public:
  static constexpr About about{
      .name = "token-table",
      .summary = "Start, end, line and column in a 16-byte entry per token; nodes hold indexes",
      .origin = "Vox today",
      .needs = {.text = true, .file = true, .ordinal = true},
      .node = {.embedded = {.words = 2, .names = "first token, last token"}},
      .adoption = {.idea = "a table has an entry for each token, and a node holds the indexes of "
                           "its first and last token",
                   .tables = "for each token its start, end, line and column, in 16 B",
                   .table_weights = {0, 1, 0}},
  };

  /// A synthetic token's ends `nowhere`, and starts where it stands, to keep the table in order.
  struct Entry {
    uint32_t start;
    uint32_t end;
    Position position;
  };
  static_assert(sizeof(Entry) == 16);

  using Token = Nothing;
  struct Node {
    uint32_t first = nowhere;
    uint32_t last = nowhere;
  };
  struct File {
    std::string_view text;
    Encoding encoding{};
    uint32_t tokens = 0;  ///< The entries after these are of empty nodes.
    std::vector<Entry> entries;

    auto owned() const { return std::tie(entries); }
  };

  class Builder {
   public:
    explicit Builder(const Source& source)
        : file_{source.text, source.encoding},
          first_column_(byte_order_mark_size(source.text)),
          tokens_(source),
          empties_(source) {
      file_.entries.reserve(expected_tokens(source));
    }

    Token token(const TokenRecord& token) {
      add(token.span.start, raw(token.span.end), tokens_);
      return {};
    }

    Token synthetic(const TokenRecord& token) {
      add(token.span.start, nowhere, tokens_);
      return {};
    }

    Node node(const NodeRecord& node, const auto& /*host*/) {
      if (!node.tokens.empty()) return {raw(node.tokens.first), raw(node.tokens.last())};
      const auto index = static_cast<uint32_t>(file_.entries.size());
      add(node.span.start, raw(node.span.end), empties_.at(node.span.start));
      return {index, index};
    }

    File finish(const auto& host) {
      file_.tokens = host.token_count();
      file_.entries.shrink_to_fit();
      return std::move(file_);
    }

   private:
    void add(Offset start, uint32_t end, LineTracker& lines) {
      file_.entries.push_back({std::max(raw(start), first_column_), std::max(end, first_column_),
                               lines.position(start)});
    }

    File file_;
    uint32_t first_column_;
    LineTracker tokens_;
    AnyOrder<LineTracker> empties_;
  };

  static Location locate(const auto& item, auto id, const auto& host) {
    const File& file = host.file();
    const Node indexes = indexes_of(item, id, file);
    if (indexes.first == nowhere) return {};
    const Entry& last = file.entries[indexes.last];
    return {host.uri(),
            {file.entries[indexes.first].position,
             advance(file.text, last.start, last.end, last.position, file.encoding)}};
  }

  static std::optional<Span> offsets(Token token, TokenId id, const auto& host) {
    return span_of(indexes_of(token, id, host.file()), host.file());
  }
  static std::optional<Span> offsets(Node node, NodeId /*id*/, const auto& host) {
    return span_of(node, host.file());
  }

  static uint32_t cursor(Position wanted, const auto& host) {
    const File& file = host.file();
    const auto is_after = [wanted](const Entry& entry) { return entry.position > wanted; };
    const std::span tokens(file.entries.data(), file.tokens);
    const Entry from = tokens.empty() || is_after(tokens.front())
                           ? Entry{byte_order_mark_size(file.text)}
                           : tokens[last_not_after(tokens, is_after)];
    return seek(file.text, from.start, from.position, wanted, file.encoding);
  }

  static Side side(const auto& item, auto id, const auto& host, uint32_t cursor) {
    const File& file = host.file();
    const Node indexes = indexes_of(item, id, file);
    if (indexes.first == nowhere) return Side::ahead;
    return side_of(file.entries[indexes.first].start, file.entries[indexes.last].end, cursor);
  }

 private:
  static std::optional<Span> span_of(Node indexes, const File& file) {
    if (indexes.first == nowhere) return {};
    return Span{Offset{file.entries[indexes.first].start}, Offset{file.entries[indexes.last].end}};
  }

  static Node indexes_of(Node node, NodeId /*id*/, const File& /*file*/) { return node; }

  static Node indexes_of(Token /*token*/, TokenId id, const File& file) {
    return raw(id) >= file.tokens || file.entries[raw(id)].end == nowhere ? Node{}
                                                                          : Node{raw(id), raw(id)};
  }
};

}  // namespace locbench
