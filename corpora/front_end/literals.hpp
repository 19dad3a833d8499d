// Where numbers, strings, comments and regexes end. Each function reads padded text that stops at
// `limit`, and none returns a token that ends with a line end.
#pragma once

#include <cstdint>

#include "corpora/front_end/lexicon.hpp"

namespace locbench {

struct Scanned {
  /// Null if the text is not such a token after all.
  const char* end = nullptr;
  uint16_t kind = token_kind::unknown;
  /// The text ends before its closer.
  bool unclosed = false;
};

inline constexpr ByteSet blanks = with({}, " \t\v\f");

constexpr bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

/// Past the line end at `at`, which may be a CRLF, or else past that one byte.
constexpr const char* past_line_end(const char* at) {
  return at + (at[0] == '\r' && at[1] == '\n' ? 2 : 1);
}

/// A character as a language with Unicode escapes reads it. Any that isn't ASCII is a letter.
struct Character {
  char ascii;
  const char* end;
};
Character character_at(const Lexicon& lexicon, const char* at);

/// The first `prefix` bytes are known to belong to the number.
Scanned scan_number(const Lexicon& lexicon, const char* start, uint32_t prefix);

/// `body` is just after the opener. The kind is `template_head` if an interpolation cuts it short.
Scanned scan_delimited(const Lexicon& lexicon, const Delimited& rule, const char* body,
                       const char* limit);

/// `start` is at the slash. A regex that is not closed ends with its line.
Scanned scan_regex(const Lexicon& lexicon, const char* start, const char* limit);

}  // namespace locbench
