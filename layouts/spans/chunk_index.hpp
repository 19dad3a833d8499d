// chunk-index: Vox's proposal. An item holds an offset, and all else is found by lexing again.
//
//   token | start 32 |                   in one space for all files; 0 is synthetic
//   node  | first token 32 | last token 32 |
//   chunk | line 32 | column 22 | first token 6 | lexer state 4 |     one per 64 bytes of source
//
// A query restarts the lexer at the chunk's first token and runs it up to the item's. The file is
// found by binary search. Each doubling of the chunk takes one bit from the column.
//
// Where it differs from the proposal: a node holds its last token too, so that it has an end; four
// of the column's 26 bits hold the lexer's state, with a side table for deeper ones; and a chunk in
// which no token starts gives its first character instead, so that a line and column can be found.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "layouts/contract.hpp"
#include "layouts/parts/offset_space.hpp"
#include "layouts/parts/side_table.hpp"
#include "layouts/parts/trackers.hpp"

namespace locbench {

/// One file's chunks, and the lexing that they allow. Offsets here are the file's own.
template <RestartableLexer Lexer, uint32_t Size>
class ChunkTable {
 public:
  explicit ChunkTable(const Source& source)
      : text_(source.text), language_(source.language), encoding_(source.encoding) {
    chunks_.reserve(text_.size() / Size + 1);
  }

  /// Called for each token that has width, in order.
  void note(const TokenRecord& token, LineTracker& lines) {
    const uint32_t start = raw(token.span.start);
    if (start / Size < chunks_.size()) return;
    fill_before(start / Size, lines);
    if (token.state >= no_token) deep_states_.add(chunks_.size(), token.state);
    add(start, token.state < no_token ? token.state : deep, lines);
  }

  void finish(LineTracker& lines) {
    fill_before(text_.size() / Size + 1, lines);
    deep_states_.shrink();
  }

  /// Lexes from the first token of the chunk in which a token starts at `start`.
  Lexer lexer_for(uint32_t start) const {
    const uint32_t index = start / Size;
    const LexerState state = chunks_[index].state;
    return Lexer(*language_, text_, Offset{anchor(index)},
                 state == deep ? deep_states_.at(index) : state);
  }

  /// Runs `lexer` up to the token that starts at `start`, and returns its end.
  static uint32_t lex_to(Lexer& lexer, uint32_t start) {
    TokenRecord token;
    while (lexer.next(token) && raw(token.span.start) < start) {
    }
    return raw(token.span.end);
  }

  /// The start of the token that `offset` is in.
  std::optional<uint32_t> token_around(uint32_t offset) const {
    uint32_t index = offset / Size;
    while (chunks_[index].state == no_token || anchor(index) > offset) {
      if (index-- == 0) return std::nullopt;
    }
    Lexer lexer = lexer_for(index * Size);
    for (TokenRecord token; lexer.next(token) && raw(token.span.start) <= offset;) {
      if (offset < raw(token.span.end)) return raw(token.span.start);
    }
    return std::nullopt;
  }

  Position position(uint32_t offset) const {
    uint32_t index = offset / Size;
    if (anchor(index) > offset && index-- == 0) return position_in_first_gap(offset);
    return advance(text_, anchor(index), offset, chunks_[index].position(), encoding_);
  }

  /// The position of `to`, counted on from a known one if that is near.
  Position position(uint32_t to, uint32_t from, Position known) const {
    return to - from <= Size ? advance(text_, from, to, known, encoding_) : position(to);
  }

  uint32_t offset(Position wanted) const {
    const uint32_t index = last_not_after<Chunk>(
        chunks_, [wanted](const Chunk& chunk) { return chunk.position() > wanted; });
    if (chunks_[index].position() > wanted) return seek(text_, snap(text_, 0), {}, wanted, encoding_);
    return seek(text_, anchor(index), chunks_[index].position(), wanted, encoding_);
  }

 private:
  static constexpr int offset_bits = std::countr_zero(Size);
  static constexpr int column_bits = 32 - offset_bits - 4;
  static constexpr LexerState no_token = 14;
  static constexpr LexerState deep = 15;

  struct Chunk {
    uint32_t line;
    uint32_t column : column_bits;
    uint32_t first : offset_bits;
    uint32_t state : 4;

    Position position() const { return {Line{line}, Column{column}}; }
  };
  static_assert(sizeof(Chunk) == 8 && std::has_single_bit(Size));

  uint32_t anchor(uint32_t index) const {
    return std::min<size_t>(index * Size + chunks_[index].first, text_.size());
  }

  Position position_in_first_gap(uint32_t offset) const {
    return advance(text_, snap(text_, 0), snap(text_, offset), {}, encoding_);
  }

  void add(uint32_t offset, LexerState state, LineTracker& lines) {
    const Position position = lines.position(Offset{offset});
    if (raw(position.column) >> column_bits != 0) {
      throw LimitReached("a column needs more than " + std::to_string(column_bits) + " bits");
    }
    chunks_.push_back(
        {raw(position.line), raw(position.column), offset % Size, static_cast<uint32_t>(state)});
  }

  void fill_before(size_t index, LineTracker& lines) {
    while (chunks_.size() < index) {
      uint32_t offset = chunks_.size() * Size;
      while (snap(text_, offset) != offset) ++offset;
      add(offset, no_token, lines);
    }
  }

  std::string_view text_;
  const Language* language_;
  Encoding encoding_;
  std::vector<Chunk> chunks_;
  SideTable<LexerState> deep_states_;
};

template <RestartableLexer Lexer, uint32_t Size = 64>
class ChunkIndex {
  static_assert(Size == 64 || Size == 128 || Size == 256 || Size == 512);
  static constexpr int variant = std::countr_zero(Size / 64);

  struct Table : ChunkTable<Lexer, Size> {
    using ChunkTable<Lexer, Size>::ChunkTable;

    const Uri* uri = nullptr;
    uint32_t base = 0;
    /// Tokens without width, which no lexer finds again.
    SideTable<Nothing> empty_tokens;
  };

 public:
  static constexpr About about{
      .name = std::array{"chunk-index", "chunk-index-128", "chunk-index-256",
                         "chunk-index-512"}[variant],
      .summary = std::array{"A 32-bit offset, and 8 bytes per 64 of source from which to re-lex",
                            "chunk-index with 128-byte chunks", "chunk-index with 256-byte chunks",
                            "chunk-index with 512-byte chunks"}[variant],
      .origin = "Vox's proposal",
      .limits = std::array{"4 GiB of source in all; columns below 2^22",
                           "4 GiB of source in all; columns below 2^21",
                           "4 GiB of source in all; columns below 2^20",
                           "4 GiB of source in all; columns below 2^19"}[variant],
      .needs = {.text = true, .lexer = true},
      .token = {.embedded = {.words = 1}},
      .node = {.embedded = {.words = 2}},
  };

  struct Token {
    uint32_t start = 0;
  };
  /// Where a node ends without a token that has width, `last` is its end and comes first.
  struct Node {
    uint32_t first = 0;
    uint32_t last = 0;
  };
  using File = std::unique_ptr<Table>;
};

}  // namespace locbench
