// The lexer within JSX. Its tokens are those of TypeScript's parser: a run of text is one string,
// and
// `</` and `/>` are two tokens each.
#include <algorithm>
#include <utility>

#include "corpora/front_end/lexer.hpp"
#include "corpora/front_end/lexer_state.hpp"

namespace locbench {

using namespace lexer_state;

bool Lexer::markup(TokenRecord& token) {
  while (at_ < end_) {
    const char* start = at_;
    if (blanks.has(*start) || is_line_end(*start)) {
      if (language_->trivia) return space(token, start);
      starts_line_ |= is_line_end(*at_++);
    } else if (*start == '{') {
      return markup_mark(token, start, push(state_ | regex_bit, 1));
    } else if (markup_of(state_) >= children ? markup_child(token, start)
                                             : markup_in_tag(token, start)) {
      return true;
    }
  }
  return false;
}

bool Lexer::markup_child(TokenRecord& token, const char* start) {
  if (*start == '<') {
    const bool closes = start[1] == '/' && start[2] != '/' && start[2] != '*';
    return markup_mark(token, start, push_markup(state_, closes ? closing_tag : opening_tag));
  }
  // No text has one, so this was not JSX after all.
  if (*start == '}') return markup_mark(token, start, pop_markup(state_));
  const char* end = start;
  while (end < end_ && *end != '<' && *end != '{' && *end != '}') ++end;
  while (is_line_end(end[-1])) --end;
  return markup_token(token, start, {end, token_kind::string}, state_);
}

bool Lexer::markup_in_tag(TokenRecord& token, const char* start) {
  const Lexicon& lexicon = language_->lexicon;
  const LexerState outside = pop_markup(state_);
  const bool is_opening = markup_of(state_) == opening_tag;
  // A tag within a tag is a list of type arguments.
  const bool in_arguments = markup_of(outside) == opening_tag;
  if (lexicon.name_start.has(*start)) {
    const char* end = kernel::skip(with(lexicon.name_part, "-"), start + 1);
    markup_token(token, start, {end, token_kind::name}, state_);
    // The symbol that it has in code, or that the part before a hyphen has. A keyword has none
    // there.
    TokenRecord in_code;
    Lexer(*language_, {start, end_}).next(in_code);
    token.symbol = in_code.symbol != 0 ? in_code.symbol : 2U * in_code.kind + 1;
    token.contextual = in_code.span != Span{Offset{}, Offset{token.span.width()}};
    return true;
  }
  if (*start == '"' || *start == '\'') {
    const char* closer = std::find(start + 1, end_, *start);
    const char* end = closer < end_ ? closer + 1 : end_;
    while (is_line_end(end[-1])) --end;
    return markup_token(token, start, {end, token_kind::string}, state_);
  }
  if (*start == '<') return markup_mark(token, start, push_markup(state_, opening_tag));
  if (*start == '>') {
    return markup_mark(token, start,
                       in_arguments ? outside
                       : is_opening ? open_element(outside)
                                    : close_element(outside));
  }
  if (*start == '/' && start[1] != '/' && start[1] != '*') {
    // An element that closes itself is opened here, and closed by its `>`.
    return markup_mark(
        token, start,
        is_opening && !in_arguments ? push_markup(open_element(outside), closing_tag) : state_);
  }
  if (*start == '=' && !in_arguments) return markup_mark(token, start, state_);
  const bool belongs =
      in_arguments ? *start != ';' : *start == '.' || *start == ':' || *start == '/';
  const LexerState before = state_;
  if (lexicon.leads[static_cast<uint8_t>(*start)] == Lead::digit) {
    markup_token(token, start, scan_number(lexicon, start, 1), state_);
  } else if (!unusual_symbol(token, start)) {
    return false;
  }
  // No tag has such a token, so this was not JSX after all.
  state_ = belongs ? before : outside;
  return true;
}

bool Lexer::markup_mark(TokenRecord& token, const char* start, LexerState after) {
  const Lexicon& lexicon = language_->lexicon;
  markup_token(token, start, {start + 1, lexicon.single_kinds[static_cast<uint8_t>(*start)]},
               after);
  const uint16_t first = lexicon.symbols.step(SymbolTrie::root, start[0]);
  token.contextual = *start == '/' || lexicon.symbols.step(first, start[1]) != 0;
  return true;
}

/// Text and strings are taken for contextual without a look, since lexing one as code could run to
/// the end of the file.
bool Lexer::markup_token(TokenRecord& token, const char* start, Scanned scanned, LexerState after) {
  token = {.span = {Offset(start - begin_), Offset(scanned.end - begin_)},
           .kind = scanned.kind,
           .contextual = true,
           .starts_line = std::exchange(starts_line_, false),
           .state = std::exchange(state_, after)};
  at_ = scanned.end;
  if (*start != '{') state_ &= ~regex_bit;
  return true;
}

}  // namespace locbench
