// The tables that the lexer runs on.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "layouts/parts/kernel.hpp"

namespace locbench {

/// The kinds that every language has. Each keyword and operator has one of its own after these.
namespace token_kind {
inline constexpr uint16_t unknown = 0;
inline constexpr uint16_t name = 1;
inline constexpr uint16_t number = 2;
inline constexpr uint16_t string = 3;
inline constexpr uint16_t regex = 4;
inline constexpr uint16_t template_head = 5;
inline constexpr uint16_t template_middle = 6;
inline constexpr uint16_t template_tail = 7;
inline constexpr uint16_t custom_operator = 8;
inline constexpr uint16_t whitespace = 9;
inline constexpr uint16_t line_end = 10;
inline constexpr uint16_t comment = 11;
/// No token has it: the parser sees it after the last.
inline constexpr uint16_t end_of_text = 12;
inline constexpr uint16_t first_spelled = 13;
}  // namespace token_kind

/// In bytes, of a keyword, an operator or a delimiter. Three of them fit a text's padding.
inline constexpr uint32_t longest_spelling = 16;

constexpr ByteSet with(ByteSet set, std::string_view ascii) {
  for (const char byte : ascii) set.add(byte);
  return set;
}

/// Up to 16 bytes of a name, then zeros.
struct Word {
  uint64_t low = 0;
  uint64_t high = 0;

  /// Reads 16 bytes.
  static Word load(const char* bytes, size_t size) {
    static constexpr std::array<uint64_t, 4> window{~uint64_t{0}, ~uint64_t{0}, 0, 0};
    const size_t kept = size < longest_spelling ? size : longest_spelling;
    const char* mask = reinterpret_cast<const char*>(window.data()) + (longest_spelling - kept);
    return {eight(bytes) & eight(mask), eight(bytes + 8) & eight(mask + 8)};
  }

  static Word of(const std::string& spelling) {
    return load((spelling + std::string(longest_spelling, '\0')).data(), spelling.size());
  }

  bool operator==(const Word&) const = default;

  Word lower_case() const { return {lower_case(low), lower_case(high)}; }

 private:
  static uint64_t eight(const char* bytes) {
    uint64_t value = 0;
    std::memcpy(&value, bytes, sizeof value);
    return value;
  }

  static uint64_t lower_case(uint64_t bytes) {
    constexpr uint64_t ones = 0x0101010101010101;
    const uint64_t ascii = bytes & ones * 0x7F;
    const uint64_t capitals = (ascii + ones * (128 - 'A')) & ~(ascii + ones * (127 - 'Z')) & ~bytes;
    return bytes | (capitals & ones * 0x80) >> 2;
  }
};

/// A perfect hash: the top bits of a word's hash lead to the one keyword that it can be.
struct KeywordTable {
  struct Entry {
    Word word;
    uint16_t kind = token_kind::name;
    /// A soft keyword, which is also a name and has a symbol.
    bool is_name = true;
  };

  Word multipliers;
  uint32_t shift = 0;
  std::vector<uint16_t> slots;
  /// The first matches no word.
  std::vector<Entry> entries;

  uint64_t hash(Word word) const {
    return word.low * multipliers.low + word.high * multipliers.high;
  }
};

/// Two keywords that are one token where only blanks stand between them, such as `end if`.
struct Join {
  uint16_t first = 0;
  uint16_t joined = 0;
  Word second;
};

/// A comment or a string, from just after its opener.
struct Delimited {
  uint16_t kind = token_kind::string;
  /// Empty if the line's end closes it.
  std::string close;
  /// The opener, if it nests.
  std::string nested;
  /// What opens an expression inside it, if anything does.
  std::string interpolation;
  /// So many braces open code that stays a part of the token. 0 if none do.
  uint8_t hole_braces = 0;
  /// Inside a comment: what opens and closes nothing, and the first bytes of the strings that
  /// count.
  std::string except;
  std::string string_starts;
  /// If there are any, one of them must follow the opener and its blanks.
  std::vector<std::string> words;
  /// It is a branch of an `#if`, and ends before its `#else`, `#elif` or `#endif`.
  bool dead_branch = false;
  /// 0 if there is none.
  char escape = 0;
  /// The closer written twice stands for itself.
  bool doubled = false;
  bool multiline = false;
  /// It holds one character or one escape sequence, or it is not this kind of string.
  bool character = false;

  /// A run of `tag` bytes follows the opener, and `close` too.
  bool tagged = false;
  ByteSet tag;
  std::string open_after_tag;
  std::string close_after_tag;

  /// The bytes that begin nothing of the above.
  ByteSet plain;
  /// The first byte of `close` begins nothing else.
  bool only_closes = false;
};

/// Operators, and what opens comments, strings and numbers. Node 0 is a dead end.
struct SymbolTrie {
  static constexpr uint16_t root = 1;
  static constexpr uint16_t no_opener = 0xFFFF;
  static constexpr uint16_t number_opener = 0xFFFE;

  /// The longest operator and the longest opener on the way to a node.
  struct Match {
    uint16_t kind = token_kind::unknown;
    /// An index of `Lexicon::delimited`, or one of the constants above.
    uint16_t opener = no_opener;
    uint8_t width = 0;
    uint8_t opener_width = 0;
    /// The node spells an operator, and nothing but a longer match can overrule that.
    bool settled = false;
  };

  std::vector<std::array<uint16_t, 256>> edges;
  std::vector<Match> matches;

  uint16_t step(uint16_t node, char byte) const { return edges[node][static_cast<uint8_t>(byte)]; }
  const Match& longest_match(const char* at) const {
    uint16_t node = root;
    while (const uint16_t next = step(node, *at++)) node = next;
    return matches[node];
  }
};

/// What a token's first byte says of it. `single` is an operator that begins no longer one.
enum class Lead : uint8_t { name, single, symbol, digit, blank, line_end };

struct Lexicon {
  std::array<Lead, 256> leads{};
  /// By byte, for Lead::single.
  std::array<uint16_t, 256> single_kinds{};
  /// By byte: after a name it may be a suffix, or make that name the prefix of a string. All are
  /// set where case is ignored or a word opens a comment.
  std::array<bool, 256> extends_name{};

  bool ignore_case = false;
  ByteSet name_start;
  ByteSet name_part;
  ByteSet name_suffix;
  KeywordTable keywords;
  std::vector<Join> joins;

  ByteSet number_separator;
  ByteSet number_suffix;
  /// A point belongs to a number even before a name or another point.
  bool trailing_point = false;

  SymbolTrie symbols;
  /// Any run of these is one operator.
  ByteSet operator_part;
  std::vector<Delimited> delimited;
  /// Joins two lines where it stands last on the first. 0 if there is none.
  char continuation = 0;
  /// As in Java, a backslash, a `u` and four hexadecimal digits may stand for any character.
  bool has_unicode_escapes = false;

  bool has_regex = false;
  /// After one of these and its parentheses a statement starts, so a slash there opens a regex.
  std::vector<std::string> condition_keywords;
  /// Names that are operators within those parentheses, such as `of`.
  std::vector<std::string> condition_operators;
  /// Whether `<` may open JSX.
  bool has_markup = false;
  /// The string that has interpolation, and the brackets that nest inside its expressions.
  uint16_t template_string = 0;
  char template_open = 0;
  char template_close = 0;

  /// By token kind: the width of every token of that kind, or 0 if it varies.
  std::vector<uint8_t> widths;
  /// By token kind: 1 if a slash after it opens a regex.
  std::vector<uint8_t> regex_after;
};

}  // namespace locbench
