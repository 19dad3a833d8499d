// Vox's two ideas both keep a table of places at which the lexer can restart, and answer a query by
// lexing on from one. This is all of them but the table.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>

#include "layouts/contract.hpp"
#include "layouts/parts/marks.hpp"
#include "layouts/parts/side_table.hpp"
#include "layouts/parts/text_blocks.hpp"

namespace locbench {

/// An offset whose line and column are known.
struct Anchor {
  uint32_t offset = 0;
  Position position;
};

/// One file's text, and lexer states in four bits each. Deeper ones go to a side table.
template <RestartableLexer Lexer>
class RestartableText {
 public:
  static constexpr int state_bits = 4;
  /// Stands for a state where there is no token to restart at.
  static constexpr uint32_t no_token = 14;

  RestartableText() = default;
  explicit RestartableText(const Source& source)
      : text_(source.text), language_(source.language), encoding_(source.encoding) {}

  std::string_view view() const { return text_; }
  Anchor origin() const { return {byte_order_mark_size(text_), {}}; }

  Anchor advanced(Anchor from, uint32_t offset) const {
    if (offset <= from.offset) return from;
    return {offset, advance(text_, from.offset, offset, from.position, encoding_)};
  }

  /// `from` is not after `wanted`.
  uint32_t offset_of(Position wanted, Anchor from) const {
    return seek(text_, from.offset, from.position, wanted, encoding_);
  }

  /// Offsets ascend.
  uint32_t pack_state(const TokenRecord& token) {
    if (token.state < no_token) return token.state;
    deep_states_.add(raw(token.span.start), token.state);
    return deep;
  }

  void shrink() { deep_states_.shrink(); }

  void restart(std::optional<Lexer>& lexer, uint32_t offset, uint32_t state) const {
    lexer.emplace(*language_, text_, Offset{offset},
                  state == deep ? deep_states_.at(offset) : LexerState{state});
  }

  struct Passed {
    uint32_t tokens = 0;
    /// The last of them, if the offset is in it.
    std::optional<Span> around;
  };

  /// The tokens from a restart at `from` that start no later than `offset`.
  Passed lex_through(uint32_t offset, uint32_t from, uint32_t state) const {
    std::optional<Lexer> lexer;
    restart(lexer, from, state);
    Passed passed;
    TokenRecord token;
    while (!passed.around && lexer->next(token) && raw(token.span.start) <= offset) {
      ++passed.tokens;
      if (offset < raw(token.span.end)) passed.around = token.span;
    }
    return passed;
  }

  auto owned() const { return std::tie(deep_states_); }

 private:
  static constexpr uint32_t deep = 15;

  std::string_view text_;
  const Language* language_ = nullptr;
  Encoding encoding_{};
  SideTable<LexerState> deep_states_;
};

/// A cursor that has been lexed once, so that containment is two compares of marks.
struct MarkCursor {
  uint32_t offset = 0;
  uint32_t unstarted = 0;   ///< Tokens from this value on start after the cursor.
  uint32_t unfinished = 0;  ///< Tokens from this value on end after it.
};

/// Besides what MarkStore asks, in the file's own offsets and values:
///
///   Table::Reader{table}.range(first, last) -> Range      may go on from the query before
///   Table::Reader{table}.span(first, last) -> Span        optional, for `offsets`
///   table.cursor(position) -> MarkCursor
template <class Table>
class RestartingLayout : public MarkStore<Table> {
  class Pass {
   public:
    using File = typename MarkStore<Table>::File::element_type;

    explicit Pass(const File& file) : file_(file), reader_(file.table) {}

    Location read(Marks marks) {
      return {file_.uri, reader_.range(marks.first.from(file_.base), marks.last.from(file_.base))};
    }

   private:
    const File& file_;
    typename Table::Reader reader_;
  };

 public:
  Location locate(const auto& item, auto /*id*/, const auto& /*host*/) const {
    const Marks marks = marks_of(item);
    if (!marks.first.located()) return {};
    return Pass(this->space().find(marks.first.value())).read(marks);
  }

  template <MarkedItem Item>
  std::optional<Span> offsets(const Item& item, auto /*id*/, const auto& /*host*/) const
    requires requires(typename Table::Reader reader) { reader.span(Mark{}, Mark{}); }
  {
    const auto [first, last] = marks_of(item);
    if (!first.located()) return {};
    const auto& file = this->space().find(first.value());
    return typename Table::Reader(file.table).span(first.from(file.base), last.from(file.base));
  }

  /// A pass in order keeps the lexer running.
  class Walker {
   public:
    Walker(const RestartingLayout& /*store*/, const auto& host) : pass_(*host.file()) {}

    Location locate(const auto& item, auto /*id*/, const auto& /*host*/) {
      const Marks marks = marks_of(item);
      return marks.first.located() ? pass_.read(marks) : Location{};
    }

   private:
    Pass pass_;
  };

  static MarkCursor cursor(Position position, const auto& host) {
    const uint32_t base = host.file()->base;
    const MarkCursor own = host.file()->table.cursor(position);
    return {base + own.offset, base + own.unstarted, base + own.unfinished};
  }

  static Side side(const auto& item, auto /*id*/, const auto& /*host*/, const MarkCursor& cursor) {
    const auto [first, last] = marks_of(item);
    const uint32_t after = cursor.offset + 1;
    if (!first.located() || first.value() >= (first.is_point() ? after : cursor.unstarted)) {
      return Side::ahead;
    }
    return last.value() >= (last.is_point() ? after : cursor.unfinished) ? Side::around
                                                                         : Side::behind;
  }
};

}  // namespace locbench
