// The lexer of every language. It accepts any text, never allocates, and restarts at any token.
#pragma once

#include <cstdint>
#include <string_view>

#include "corpora/front_end/language.hpp"
#include "layouts/records.hpp"

namespace locbench {

class Lexer {
 public:
  /// `text` is valid UTF-8 and is followed by 64 zero bytes, as in a PaddedText. From a token's
  /// start and state, the same kinds and spans follow as from the start of the text.
  Lexer(const Language& language, std::string_view text, Offset start = {}, LexerState state = 0)
      : language_(&language),
        begin_(text.data()),
        at_(begin_ + (start == Offset{} ? byte_order_mark_size(text) : raw(start))),
        end_(begin_ + text.size()),
        state_(state) {}

  /// Sets every field of `token`, or returns false at the end of the text. It is out of line so
  /// that every layout runs the same machine code.
  bool next(TokenRecord& token);

  /// The width of every token of this kind, or 0 if it varies.
  static uint32_t fixed_width(const Language& language, uint16_t kind) {
    return language.widths[kind];
  }

 private:
  const Language* language_;
  const char* begin_;
  const char* at_;
  const char* end_;
  LexerState state_;
};

}  // namespace locbench
