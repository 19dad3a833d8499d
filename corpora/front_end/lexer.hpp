// The lexer of every language. It accepts any text, never allocates, and restarts at any token.
#pragma once

#include <cstdint>
#include <string_view>

#include "corpora/front_end/language.hpp"
#include "corpora/front_end/literals.hpp"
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
        state_(start == Offset{} && language.lexicon.has_regex ? state | 1 : state) {}

  /// Sets every field of `token`, or returns false at the end of the text. It is out of line so
  /// that every layout runs the same machine code.
  bool next(TokenRecord& token);

  /// The width of every token of this kind, or 0 if it varies.
  static uint32_t fixed_width(const Language& language, uint16_t kind) {
    return language.lexicon.widths[kind];
  }

  /// Once `next` has returned false: whether the text ended inside a comment, a string or JSX.
  bool ended_unclosed() const { return unclosed_ || state_ > 1; }

 private:
  bool markup(TokenRecord& token);
  bool markup_child(TokenRecord& token, const char* start);
  bool markup_in_tag(TokenRecord& token, const char* start);
  bool markup_mark(TokenRecord& token, const char* start, LexerState after);
  bool markup_token(TokenRecord& token, const char* start, Scanned scanned, LexerState after);
  bool name(TokenRecord& token, const char* start);
  bool spelled(TokenRecord& token, const char* start, const char* end, Word word, uint64_t hash);
  bool unusual_name(TokenRecord& token, const char* start, const char* end);
  void join(TokenRecord& token);
  bool symbol(TokenRecord& token, const char* start);
  bool unusual_symbol(TokenRecord& token, const char* start);
  bool rest_of_template(TokenRecord& token, const char* start);
  bool continuation(TokenRecord& token, const char* start);
  bool in_context(TokenRecord& token, const char* start, Scanned scanned);
  bool literal(TokenRecord& token, const char* start, Scanned scanned);
  bool space(TokenRecord& token, const char* start);
  bool trivia(TokenRecord& token, const char* start, Scanned scanned);
  bool emit(TokenRecord& token, const char* start, Scanned scanned, uint32_t symbol = 0);
  void record(TokenRecord& token, const char* start, Scanned scanned, uint32_t symbol);

  const Language* language_;
  const char* begin_;
  const char* at_;
  const char* end_;
  /// See lexer_state.hpp.
  LexerState state_;
  bool starts_line_ = true;
  /// The line end that comes next, as trivia, ends no logical line.
  bool joined_ = false;
  bool unclosed_ = false;
};

}  // namespace locbench
