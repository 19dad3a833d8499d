// succinct: ours. An item embeds nothing: its ordinal is its handle.
//
//   token t -> boundaries 2 t and 2 t + 1 -> block of 64 boundaries -> lines and columns
//   node n  -> block of 64 nodes -> first and last token
//
// The blocks hold lines and columns themselves, so there is no line index and no text, and a lone
// conversion searches nothing. The price is on the way back: a position becomes a cursor by binary
// search. After that, containment compares ordinals. The boundaries stay where the host drops its
// tokens, since the nodes stand on them.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "layouts/contract.hpp"
#include "layouts/parts/trackers.hpp"
#include "layouts/spans/succinct_file.hpp"

namespace locbench {

class Succinct {
 public:
  static constexpr About about{
      .name = "succinct",
      .summary = "Nothing embedded: token boundaries in Elias-Fano blocks, nodes as token spans",
      .origin = "ours",
      .limits = "An item is known by its file and ordinal, and a finished file can't change",
      .needs = {.file = true, .ordinal = true},
      .adoption = {.idea = "nodes and tokens hold nothing, and their locations stand in compressed "
                           "tables that are indexed by a node's or a token's place in its array",
                   .tables =
                       "the line and column of every token's start and end, compressed in blocks "
                       "of 64; the first and last token of every node, compressed in blocks of 64",
                   .standalone = "span_table.hpp"},
  };

  using Token = Nothing;
  using Node = Nothing;
  using File = succinct::File;

  class Builder {
   public:
    explicit Builder(const Source& source) : tokens_(source), empties_(source) {}

    Nothing token(const TokenRecord& token) {
      out_.token(tokens_.range(token.span));
      return {};
    }

    Nothing node(const NodeRecord& node, const auto& /*host*/) {
      if (node.tokens.empty()) [[unlikely]] {
        out_.empty_node(empties_.at(node.span.start).position(node.span.start));
      } else {
        out_.node(node.tokens);
      }
      return {};
    }

    Nothing synthetic(const TokenRecord& /*token*/) {
      out_.synthetic_token();
      return {};
    }

    Nothing synthetic(const NodeRecord& /*node*/, const auto& /*host*/) {
      out_.synthetic_node();
      return {};
    }

    File finish(const auto& /*host*/) { return out_.finish(); }

   private:
    LineTracker tokens_;
    AnyOrder<LineTracker> empties_;
    succinct::FileWriter out_;
  };

  static Location locate(Nothing /*item*/, TokenId id, const auto& host) {
    const File& file = host.file();
    if (is_unlocated(id, host)) return {};
    const size_t start = start_of(id);
    return {host.uri(), file.token_block(start / Block::size).token(start % Block::size)};
  }

  static Location locate(Nothing /*item*/, NodeId id, const auto& host) {
    const File& file = host.file();
    const TokenSpan tokens = tokens_of(id, host);
    if (tokens.empty()) [[unlikely]] {
      return without_tokens(id, host);
    }
    return {host.uri(),
            {file.boundary(start_of(tokens.first)), file.boundary(end_of(tokens.last()))}};
  }

  /// Unpacks each block of boundaries once, as the items' ends reach it.
  class Walker {
   public:
    Walker(const Succinct& /*store*/, const auto& host) : file_(&host.file()) {}

    Location locate(Nothing /*item*/, TokenId id, const auto& host) {
      if (is_unlocated(id, host)) return {};
      const Position end = reach(end_of(id));
      return {host.uri(), {unpacked_[start_of(id) % Block::size], end}};
    }

    Location locate(Nothing /*item*/, NodeId id, const auto& host) {
      const TokenSpan tokens = tokens_of(id, host);
      if (tokens.empty()) [[unlikely]] {
        return without_tokens(id, host);
      }
      const Position end = reach(end_of(tokens.last()));
      const size_t start = start_of(tokens.first);
      const bool near = start / Block::size == block_;
      return {host.uri(), {near ? unpacked_[start % Block::size] : file_->boundary(start), end}};
    }

   private:
    Position reach(size_t boundary) {
      if (boundary / Block::size != block_) [[unlikely]] {
        block_ = boundary / Block::size;
        unpacked_.assign(file_->token_block(block_));
      }
      return unpacked_[boundary % Block::size];
    }

    const File* file_;
    size_t block_ = std::numeric_limits<size_t>::max();
    succinct::TokenBlock::Unpacked unpacked_;
  };

  struct Cursor {
    /// How many boundaries are not after it.
    size_t passed = 0;
    Position position;
  };

  static Cursor cursor(Position position, const auto& host) {
    return {host.file().boundaries_up_to(position), position};
  }

  static Side side(Nothing /*item*/, TokenId id, const auto& host, const Cursor& cursor) {
    return is_unlocated(id, host) ? Side::ahead : side_of_tokens(id, id, cursor);
  }

  static Side side(Nothing /*item*/, NodeId id, const auto& host, const Cursor& cursor) {
    const TokenSpan tokens = tokens_of(id, host);
    if (!tokens.empty()) [[likely]] {
      return side_of_tokens(tokens.first, tokens.last(), cursor);
    }
    const std::optional<Position> position = host.file().position_of(id);
    return position ? side_of(*position, *position, cursor.position) : Side::ahead;
  }

 private:
  using Block = succinct::TokenBlock;

  static size_t start_of(TokenId id) { return 2 * size_t{raw(id)}; }
  static size_t end_of(TokenId id) { return start_of(id) + 1; }

  // An ordinal past the last item has no location, like a synthetic item.
  static bool is_unlocated(TokenId id, const auto& host) {
    return !host.has(id) || host.file().synthetic(id);
  }

  [[gnu::always_inline]] static TokenSpan tokens_of(NodeId id, const auto& host) {
    return host.has(id) ? host.file().tokens_of(id) : TokenSpan{};
  }

  static Side side_of_tokens(TokenId first, TokenId last, const Cursor& cursor) {
    return side_of(start_of(first) + 1, end_of(last) + 1, cursor.passed);
  }

  static Location without_tokens(NodeId id, const auto& host) {
    const std::optional<Position> position = host.file().position_of(id);
    return position ? Location{host.uri(), {*position, *position}} : Location{};
  }
};

}  // namespace locbench
