// The parser's view of the tokens: the current one and those ahead, without the trivia.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "corpora/front_end/language.hpp"
#include "corpora/front_end/literals.hpp"

namespace locbench::parsing {

class TokenCursor {
 public:
  TokenCursor() = default;
  TokenCursor(const Language& language, std::string_view text, std::span<const TokenRecord> tokens)
      : table_(language.grammar.syntax.data()), text_(text), tokens_(tokens) {
    move_to(significant(0));
    previous_ = &table_[token_kind::end_of_text];
  }

  uint32_t index() const { return index_; }
  uint16_t kind() const { return kind_; }
  const Syntax& syntax() const { return *syntax_; }
  /// One past the last token taken.
  uint32_t taken() const { return taken_; }
  /// Of the last token taken.
  const Syntax& previous() const { return *previous_; }

  void take() {
    taken_ = index_ + 1;
    previous_ = syntax_;
    move_to(significant(taken_));
  }

  /// The current token begins a line, and the parser has not yet dealt with that.
  bool on_new_line() const { return on_new_line_; }
  void enter_line() { on_new_line_ = false; }

  /// These take any index up to that of the end of the text, which has no successor.
  uint32_t after(uint32_t index) const { return significant(index + 1); }
  uint16_t kind(uint32_t index) const {
    return index < tokens_.size() ? tokens_[index].kind : token_kind::end_of_text;
  }
  const Syntax& syntax(uint32_t index) const { return table_[kind(index)]; }
  bool starts_line(uint32_t index) const {
    return index >= tokens_.size() || tokens_[index].starts_line;
  }

  /// Nothing stands between the current token and the last one taken.
  bool adjacent() const { return tokens_[taken_ - 1].span.end == tokens_[index_].span.start; }

  /// In bytes, with 8 for a tab. Inside a line it saturates, so that a long line costs no more.
  uint32_t column(uint32_t index) const {
    if (index >= tokens_.size()) return 0;
    const uint32_t limit = starts_line(index) ? uint32_t{1} << 31 : 256;
    const uint32_t first = byte_order_mark_size(text_);
    uint32_t column = 0;
    for (uint32_t at = raw(tokens_[index].span.start);
         at > first && !is_line_end(text_[at - 1]) && column < limit; --at) {
      column += text_[at - 1] == '\t' ? 8 : 1;
    }
    return column;
  }

 private:
  uint32_t significant(uint32_t index) const {
    while (syntax(index).role == Role::trivia) ++index;
    return index;
  }

  void move_to(uint32_t index) {
    index_ = index;
    kind_ = kind(index);
    syntax_ = &table_[kind_];
    on_new_line_ = starts_line(index);
  }

  const Syntax* table_ = nullptr;
  std::string_view text_;
  std::span<const TokenRecord> tokens_;
  const Syntax* syntax_ = nullptr;
  const Syntax* previous_ = nullptr;
  uint32_t index_ = 0;
  uint32_t taken_ = 0;
  uint16_t kind_ = 0;
  bool on_new_line_ = false;
};

}  // namespace locbench::parsing
