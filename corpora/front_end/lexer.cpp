// Names and operators take a short path with few branches, and everything else a call. A function
// that returns false has made no token: it has skipped trivia, or met the end of the text.
#include "corpora/front_end/lexer.hpp"

#include <bit>

#include "corpora/front_end/lexer_state.hpp"
#include "corpora/front_end/lookaround.hpp"
#include "layouts/contract.hpp"

namespace locbench {

static_assert(RestartableLexer<Lexer>);

namespace {

using namespace lexer_state;

constexpr ByteSet blanks_and_line_ends = with(blanks, "\r\n");

constexpr uint8_t code(char byte) { return static_cast<uint8_t>(byte); }

Word word_at(const Lexicon& lexicon, const char* start, const char* end) {
  const Word word = Word::load(start, end - start);
  return lexicon.ignore_case ? word.lower_case() : word;
}

Scanned scan_opened(const Lexicon& lexicon, const SymbolTrie::Match& match, const char* start,
                    const char* limit) {
  if (match.opener == SymbolTrie::no_opener || match.opener_width < match.width) return {};
  if (match.opener == SymbolTrie::number_opener) {
    return scan_number(lexicon, start, match.opener_width);
  }
  return scan_delimited(lexicon, lexicon.delimited[match.opener], start + match.opener_width,
                        limit);
}

Scanned scan_operator(const Lexicon& lexicon, const SymbolTrie::Match& match, const char* start) {
  const char* run = kernel::skip(lexicon.operator_part, start);
  if (run - start > match.width) return {run, token_kind::custom_operator};
  return {start + (match.width != 0 ? match.width : 1), match.kind};
}

const char* past_escaped_name(const Lexicon& lexicon, const char* at) {
  for (Character next{}; lexicon.name_part.has((next = character_at(lexicon, at)).ascii);)
    at = next.end;
  return at;
}

/// Nothing unless the opener or the operator at `start` has a Unicode escape in it. Such an
/// operator doesn't have its kind, whose width is fixed.
Scanned scan_escaped(const Lexicon& lexicon, const char* start, const char* limit) {
  const char* stop = start;
  for (uint16_t node = SymbolTrie::root; (node = lexicon.symbols.step(node, *stop)) != 0;) ++stop;
  if (*stop != '\\') return {};
  const Character first = character_at(lexicon, start);
  if (first.end != start + 1 && blanks_and_line_ends.has(first.ascii))
    return {first.end, token_kind::whitespace};
  if (first.end != start + 1 && lexicon.name_part.has(first.ascii))
    return {past_escaped_name(lexicon, start),
            lexicon.name_start.has(first.ascii) ? token_kind::name : token_kind::number};
  // After each character, the start included.
  std::array<const char*, longest_spelling + 1> ends{start};
  uint16_t node = SymbolTrie::root;
  for (size_t count = 0; count < longest_spelling; ++count) {
    const Character next = character_at(lexicon, ends.at(count));
    ends.at(count + 1) = next.end;
    if (lexicon.symbols.step(node, next.ascii) == 0) break;
    node = lexicon.symbols.step(node, next.ascii);
  }
  const SymbolTrie::Match& match = lexicon.symbols.matches[node];
  const bool opens = match.opener < SymbolTrie::number_opener && match.opener_width >= match.width;
  const size_t width = opens ? match.opener_width : std::max<size_t>(match.width, 1);
  if (ends.at(width) == start + width) return {};
  return opens ? scan_delimited(lexicon, lexicon.delimited[match.opener], ends.at(width), limit)
               : Scanned{ends.at(width), token_kind::custom_operator};
}

}  // namespace

[[gnu::always_inline]] inline void Lexer::record(TokenRecord& token, const char* start,
                                                 Scanned scanned, uint32_t symbol) {
  token = {.span = {Offset{static_cast<uint32_t>(start - begin_)},
                    Offset{static_cast<uint32_t>(scanned.end - begin_)}},
           .kind = scanned.kind,
           .starts_line = starts_line_,
           .symbol = symbol,
           .state = state_};
  at_ = scanned.end;
}

[[gnu::always_inline]] inline bool Lexer::emit(TokenRecord& token, const char* start,
                                               Scanned scanned, uint32_t symbol) {
  const LexerState after = (state_ & ~regex_bit) | language_->lexicon.regex_after[scanned.kind];
  record(token, start, scanned, symbol);
  state_ = after;
  starts_line_ = false;
  return true;
}

[[gnu::always_inline]] inline bool Lexer::spelled(TokenRecord& token, const char* start,
                                                  const char* end, Word word, uint64_t hash) {
  const KeywordTable& keywords = language_->lexicon.keywords;
  const KeywordTable::Entry& entry = keywords.entries[keywords.slots[hash >> keywords.shift]];
  // Masks, since whether a name is a keyword is too irregular for a branch.
  const uint32_t hit = ((entry.word.low ^ word.low) | (entry.word.high ^ word.high)) == 0 ? ~0U : 0;
  const auto kind = static_cast<uint16_t>((entry.kind & hit) | (token_kind::name & ~hit));
  const uint32_t reserved = hit & (static_cast<uint32_t>(entry.is_name) - 1);
  return emit(token, start, {end, kind}, (static_cast<uint32_t>(hash >> 32) | 1) & ~reserved);
}

[[gnu::always_inline]] inline bool Lexer::name(TokenRecord& token, const char* start) {
  const Lexicon& lexicon = language_->lexicon;
  const char* end = kernel::skip(lexicon.name_part, start + 1);
  if (end - start > longest_spelling || lexicon.extends_name[code(*end)]) [[unlikely]] {
    return unusual_name(token, start, end);
  }
  const Word word = Word::load(start, end - start);
  return spelled(token, start, end, word, lexicon.keywords.hash(word));
}

[[gnu::always_inline]] inline bool Lexer::symbol(TokenRecord& token, const char* start) {
  const SymbolTrie& trie = language_->lexicon.symbols;
  const uint16_t first = trie.step(SymbolTrie::root, start[0]);
  const uint16_t second = trie.step(first, start[1]);
  const SymbolTrie::Match& match = trie.matches[second != 0 ? second : first];
  if (!match.settled || trie.step(second, start[2]) != 0) [[unlikely]] {
    return unusual_symbol(token, start);
  }
  return emit(token, start, {start + (second != 0 ? 2 : 1), match.kind});
}

[[gnu::noinline]] bool Lexer::next(TokenRecord& token) {
  if (in_markup(state_)) [[unlikely]] {
    return markup(token);
  }
  const Lexicon& lexicon = language_->lexicon;
  const char* start = at_;
  start += static_cast<int>(*start == ' ') & static_cast<int>(!language_->trivia);
  for (;;) {
    const Lead lead = lexicon.leads[code(*start)];
    if (lead == Lead::name) {
      if (name(token, start)) return true;
    } else if (lead == Lead::single) {
      return emit(token, start, {start + 1, lexicon.single_kinds[code(*start)]});
    } else if (lead == Lead::symbol) {
      if (symbol(token, start)) return true;
      if (start >= end_) return false;
    } else if (lead == Lead::digit) {
      return emit(token, start, scan_number(lexicon, start, 1));
    } else if (language_->trivia) {
      return space(token, start);
    } else {
      starts_line_ |= lead == Lead::line_end;
      start = kernel::skip(lead == Lead::line_end ? blanks_and_line_ends : blanks, start + 1);
      continue;
    }
    start = at_;
  }
}

/// A name that is long, may have a suffix, may open a string or a comment, or needs folding.
bool Lexer::unusual_name(TokenRecord& token, const char* start, const char* end) {
  const Lexicon& lexicon = language_->lexicon;
  if (lexicon.extends_name[code(*end)]) {
    const SymbolTrie::Match& match = lexicon.symbols.longest_match(start);
    if (match.opener_width >= end - start) {
      const Scanned scanned = scan_opened(lexicon, match, start, end_);
      if (scanned.end != nullptr) return literal(token, start, scanned);
    }
    if (lexicon.name_suffix.has(*end)) ++end;
    if (lexicon.has_unicode_escapes) end = past_escaped_name(lexicon, end);
  }
  const Word word = word_at(lexicon, start, end);
  uint64_t hash = lexicon.keywords.hash(word);
  for (const char* rest = start; end - rest > longest_spelling;) {
    rest += longest_spelling;
    hash = lexicon.keywords.hash({std::rotl(hash, 29), 0}) +
           lexicon.keywords.hash(word_at(lexicon, rest, end));
  }
  spelled(token, start, end, end - start > longest_spelling ? Word{} : word, hash);
  if (token.kind != token_kind::name) join(token);
  return true;
}

void Lexer::join(TokenRecord& token) {
  const Lexicon& lexicon = language_->lexicon;
  for (const Join& pair : lexicon.joins) {
    if (pair.first != token.kind) continue;
    const char* start = kernel::skip(blanks, at_);
    const char* end = kernel::skip(lexicon.name_part, start);
    if (end - start > longest_spelling || lexicon.name_suffix.has(*end) ||
        word_at(lexicon, start, end) != pair.second) {
      continue;
    }
    token.span.end = Offset{static_cast<uint32_t>(end - begin_)};
    token.kind = pair.joined;
    token.symbol = 0;
    at_ = end;
    return;
  }
}

bool Lexer::unusual_symbol(TokenRecord& token, const char* start) {
  const Lexicon& lexicon = language_->lexicon;
  if (start >= end_) return false;
  if (top_digit(state_) == 1 && *start == lexicon.template_close) {
    if (in_markup(pop(state_))) return markup_mark(token, start, pop(state_));
    return rest_of_template(token, start);
  }
  if (lexicon.has_unicode_escapes) {
    const Scanned escaped = scan_escaped(lexicon, start, end_);
    if (escaped.kind == token_kind::name) return unusual_name(token, start, escaped.end);
    if (escaped.kind == token_kind::whitespace) return trivia(token, start, escaped);
    if (escaped.end != nullptr) return literal(token, start, escaped);
  }
  const auto before = [&] {
    return std::string_view(begin_ + byte_order_mark_size({begin_, start}), start);
  };
  const std::string_view rest(start, end_);
  if (*start == '<' && lexicon.has_markup && (state_ & regex_bit) != 0 &&
      opens_markup(lexicon, rest) && !takes_no_operand(lexicon, before())) {
    return markup_mark(token, start, push_markup(state_, opening_tag));
  }
  const SymbolTrie::Match& match = lexicon.symbols.longest_match(start);
  const Scanned opened = scan_opened(lexicon, match, start, end_);
  if (opened.end != nullptr) return literal(token, start, opened);
  if (*start == '/' && lexicon.has_regex) {
    const bool may_start_operand = (state_ & regex_bit) != 0;
    if (lexicon.condition_keywords.empty() ? may_start_operand
        : may_start_operand                ? !takes_no_operand(lexicon, before())
                                           : regex_follows_operand(lexicon, before(), rest)) {
      return in_context(token, start, scan_regex(lexicon, start, end_));
    }
  }
  if (*start == lexicon.continuation && *start != 0 &&
      (is_line_end(start[1]) || start + 1 == end_)) {
    return continuation(token, start);
  }
  if (match.width == 0 && lexicon.name_start.has(*start)) {
    return unusual_name(token, start, kernel::skip(lexicon.name_part, start + 1));
  }
  emit(token, start, scan_operator(lexicon, match, start));
  if (top_digit(state_) != 0 && token.span.width() == 1) {
    if (*start == lexicon.template_open) state_ = open_bracket(state_);
    if (*start == lexicon.template_close) state_ = close_bracket(state_);
  }
  return true;
}

bool Lexer::literal(TokenRecord& token, const char* start, Scanned scanned) {
  unclosed_ |= scanned.unclosed;
  if (scanned.kind == token_kind::comment) return trivia(token, start, scanned);
  emit(token, start, scanned);
  if (scanned.kind == token_kind::template_head) state_ = push(state_, 1);
  return true;
}

bool Lexer::rest_of_template(TokenRecord& token, const char* start) {
  const Lexicon& lexicon = language_->lexicon;
  Scanned scanned =
      scan_delimited(lexicon, lexicon.delimited[lexicon.template_string], start + 1, end_);
  unclosed_ |= scanned.unclosed;
  const bool last = scanned.kind != token_kind::template_head;
  scanned.kind = last ? token_kind::template_tail : token_kind::template_middle;
  in_context(token, start, scanned);
  if (last) state_ = pop(state_);
  return true;
}

/// A token that only the state makes what it is. From state 0 it would be an operator.
bool Lexer::in_context(TokenRecord& token, const char* start, Scanned scanned) {
  const Lexicon& lexicon = language_->lexicon;
  emit(token, start, scanned);
  const Scanned alone = scan_operator(lexicon, lexicon.symbols.longest_match(start), start);
  token.contextual = start != begin_ && alone.end != scanned.end;
  return true;
}

bool Lexer::continuation(TokenRecord& token, const char* start) {
  const bool before_line_end = start + 1 < end_;
  joined_ = language_->trivia;
  const char* end = before_line_end && !joined_ ? past_line_end(start + 1) : start + 1;
  return trivia(token, start, {end, token_kind::whitespace});
}

bool Lexer::space(TokenRecord& token, const char* start) {
  if (!is_line_end(*start)) {
    return trivia(token, start, {kernel::skip(blanks, start + 1), token_kind::whitespace});
  }
  record(token, start, {past_line_end(start), token_kind::line_end}, 0);
  starts_line_ |= !joined_;
  joined_ = false;
  return true;
}

bool Lexer::trivia(TokenRecord& token, const char* start, Scanned scanned) {
  at_ = scanned.end;
  if (language_->trivia) record(token, start, scanned, 0);
  return language_->trivia;
}

}  // namespace locbench
