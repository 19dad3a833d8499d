// chunk-index: Vox's proposal. An item holds an offset, and all else is found by lexing again.
//
//   token | start 32 |                     in one space for all files; 0 is synthetic
//   node  | first token 32 | last token 32 |
//   chunk | line 28 | lexer state 4 | column 26 | first token 6 |     one per 64 bytes of source
//
// A query restarts the lexer at the chunk's first token and runs it up to the item's. The file is
// found by binary search. Each doubling of the chunk takes one bit from the column.
//
// Where it differs from the proposal: a node holds its last token too, so that it has an end; the
// lexer's state takes four of the line's 32 bits; one bit of an offset marks an item without width;
// and a chunk in which no token starts gives its first character instead, so that a line and column
// can be turned into an offset.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "layouts/contract.hpp"
#include "layouts/parts/restarts.hpp"
#include "layouts/parts/trackers.hpp"

namespace locbench {

/// One file's chunks. A token's value is the offset of its start.
template <RestartableLexer Lexer, uint32_t Size>
class ChunkTable {
  using Text = RestartableText<Lexer>;
  static constexpr int line_bits = 32 - Text::state_bits;
  static constexpr int offset_bits = std::countr_zero(Size);
  static constexpr int column_bits = 32 - offset_bits;

  struct Chunk {
    uint32_t line : line_bits;
    uint32_t state : Text::state_bits;
    uint32_t column : column_bits;
    uint32_t first : offset_bits;

    Position position() const { return {Line{line}, Column{column}}; }
  };
  static_assert(sizeof(Chunk) == 8 && std::has_single_bit(Size));

 public:
  class Writer;
  class Reader;

  MarkCursor cursor(Position wanted) const {
    const uint32_t index = last_not_after<Chunk>(
        chunks_, [wanted](const Chunk& chunk) { return chunk.position() > wanted; });
    const Anchor from = chunks_[index].position() > wanted ? text_.origin() : anchor(index);
    const uint32_t offset = text_.offset_of(wanted, from);
    const std::optional<Span> token = token_around(offset);
    return {offset, offset + 1, token ? raw(token->start) : offset + 1};
  }

  auto owned() const { return std::tie(text_, chunks_); }

 private:
  Anchor anchor(uint32_t index) const {
    return {index * Size + chunks_[index].first, chunks_[index].position()};
  }

  Anchor anchor_before(uint32_t offset) const {
    const uint32_t index = offset / Size;
    if (anchor(index).offset <= offset) return anchor(index);
    return index == 0 ? text_.origin() : anchor(index - 1);
  }

  std::optional<Span> token_around(uint32_t offset) const {
    uint32_t index = offset / Size;
    while (chunks_[index].state == Text::no_token || anchor(index).offset > offset) {
      if (index-- == 0) return std::nullopt;
    }
    return text_.lex_through(offset, anchor(index).offset, chunks_[index].state).around;
  }

  Text text_;
  std::vector<Chunk> chunks_;
};

template <RestartableLexer Lexer, uint32_t Size>
class ChunkTable<Lexer, Size>::Writer {
 public:
  explicit Writer(const Source& source) : lines_(source) {
    table_.text_ = Text(source);
    table_.chunks_.reserve(extent() / Size + 1);
  }

  size_t extent() const { return table_.text_.view().size(); }

  uint32_t note(const TokenRecord& token) {
    const uint32_t start = raw(token.span.start);
    if (start >= covered_) {
      fill_before(start - start % Size);
      add(start, table_.text_.pack_state(token));
    }
    return start;
  }

  ChunkTable finish() {
    fill_before(extent() + 1);
    table_.text_.shrink();
    return std::move(table_);
  }

 private:
  void add(uint32_t offset, uint32_t state) {
    const auto [line, column] = lines_.position(Offset{offset});
    if (raw(line) >> line_bits != 0 || raw(column) >> column_bits != 0) {
      refuse_input("a chunk has " + std::to_string(line_bits) + " bits for its line and " +
                   std::to_string(column_bits) + " for its column");
    }
    table_.chunks_.push_back({raw(line), state, raw(column), offset % Size});
    covered_ += Size;
  }

  void fill_before(uint32_t end) {
    while (covered_ < end) {
      uint32_t offset = covered_;
      while (snap(table_.text_.view(), offset) != offset) ++offset;
      add(offset, Text::no_token);
    }
  }

  ChunkTable table_;
  LineTracker lines_;
  uint32_t covered_ = 0;  ///< Bytes that have their chunk.
};

template <RestartableLexer Lexer, uint32_t Size>
class ChunkTable<Lexer, Size>::Reader {
 public:
  explicit Reader(const ChunkTable& table) : table_(table) {}

  Range range(Mark first, Mark last) {
    // Otherwise each load of text would wait for its chunk's.
    __builtin_prefetch(table_.text_.view().data() + first.value());
    __builtin_prefetch(table_.text_.view().data() + last.value());
    const Position start = position(first.value());
    return {start, position(last.is_point() ? last.value() : end_of(last.value()))};
  }

  Span span(Mark first, Mark last) {
    return {Offset{first.value()}, Offset{last.is_point() ? last.value() : end_of(last.value())}};
  }

 private:
  Position position(uint32_t offset) {
    const Anchor anchor = table_.anchor_before(offset);
    if (known_.offset <= anchor.offset || known_.offset > offset) known_ = anchor;
    known_ = table_.text_.advanced(known_, offset);
    return known_.position;
  }

  uint32_t end_of(uint32_t start) {
    const uint32_t index = start / Size;
    if (!lexer_ || start < raw(token_.span.start) || index != raw(token_.span.start) / Size) {
      table_.text_.restart(lexer_, table_.anchor(index).offset, table_.chunks_[index].state);
      lexer_->next(token_);
    }
    while (raw(token_.span.start) < start && lexer_->next(token_)) {
    }
    return raw(token_.span.end);
  }

  const ChunkTable& table_;
  Anchor known_;
  std::optional<Lexer> lexer_;
  TokenRecord token_;  ///< The last that `lexer_` gave.
};

template <RestartableLexer Lexer, uint32_t Size = 64>
class ChunkIndex : public RestartingLayout<ChunkTable<Lexer, Size>> {
  static_assert(Size == 64 || Size == 128 || Size == 256 || Size == 512);
  static constexpr int variant = std::countr_zero(Size / 64);

 public:
  static constexpr About about{
      .name = std::array{"chunk-index", "chunk-index-128", "chunk-index-256",
                         "chunk-index-512"}[variant],
      .summary = std::array{"A 32-bit offset, and 8 bytes per 64 of source from which to re-lex",
                            "chunk-index with 128-byte chunks", "chunk-index with 256-byte chunks",
                            "chunk-index with 512-byte chunks"}[variant],
      .origin = "Vox's proposal",
      .limits = std::array{"2 GiB of source in all; lines below 2^28, columns below 2^26",
                           "2 GiB of source in all; lines below 2^28, columns below 2^25",
                           "2 GiB of source in all; lines below 2^28, columns below 2^24",
                           "2 GiB of source in all; lines below 2^28, columns below 2^23"}[variant],
      .needs = {.text = true, .lexer = true},
      .token = {.embedded = {.words = 1, .names = "start"}},
      .node = {.embedded = {.words = 2, .names = "first token, last token"}},
      .adoption = {.idea = "a node holds where its first and last token start, and lines, columns "
                           "and ends are found by lexing again from the start of a chunk",
                   .tables = "the first offset of each file; for each chunk of source, its line, "
                             "column and lexer state, in 8 B",
                   .header = "spans/chunk_index.hpp",
                   .shared_offsets = true},
  };
};

}  // namespace locbench
