#include "corpora/front_end/literals.hpp"

#include <algorithm>
#include <charconv>
#include <string_view>
#include <utility>

namespace locbench {
namespace {

constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
constexpr bool is_brace(char byte) { return byte == '{' || byte == '}'; }
constexpr char lower(char letter) { return static_cast<char>(letter | 0x20); }
constexpr bool is_alphanumeric(char byte) {
  return is_digit(byte) || (lower(byte) >= 'a' && lower(byte) <= 'z') || byte == '_';
}

/// Moves `at` past `text` if that is what stands there.
bool accept(const char*& at, std::string_view text) {
  for (size_t i = 0; i < text.size(); ++i) {
    if (at[i] != text[i]) return false;
  }
  at += text.size();
  return true;
}

bool point_belongs(const Lexicon& lexicon, char next) {
  return lexicon.trailing_point || (next != '.' && !lexicon.name_start.has(next));
}

Scanned unterminated(const Delimited& rule, const char* body, const char* end, bool ends_text) {
  while (end > body && is_line_end(end[-1])) --end;
  return {end, rule.kind, ends_text && !rule.close.empty()};
}

Scanned scan_character(const Delimited& rule, const char* body, const char* limit) {
  const char* at = body;
  const bool escaped = rule.escape != 0 && *at == rule.escape;
  if (escaped) ++at;
  if (at >= limit || is_line_end(*at)) return {};
  ++at;
  while ((*at & 0xC0) == 0x80) ++at;
  while (escaped && at - body < longest_spelling && (is_alphanumeric(*at) || is_brace(*at))) {
    ++at;
  }
  return accept(at, rule.close) ? Scanned{at, rule.kind} : Scanned{};
}

class BodyScanner {
 public:
  BodyScanner(const Lexicon& lexicon, const char* limit) : lexicon_(lexicon), limit_(limit) {}

  Scanned scan(const Delimited& rule, const char* body) {
    if (rule.character) return scan_character(rule, body, limit_);
    if (!rule.words.empty()) {
      if (std::ranges::find(rule.words, word_after(body)) == rule.words.end()) return {};
      if (rule.dead_branch) return scan_dead_branch(rule, body);
    }
    std::string_view tag;
    if (rule.tagged) {
      size_t size = 0;
      while (size < longest_tag && rule.tag.has(body[size])) ++size;
      tag = {body, size};
      body += size;
      if (!accept(body, rule.open_after_tag)) return {};
    }
    return scan_body(rule, body, tag);
  }

 private:
  /// Of holes within holes. Deeper braces are text.
  static constexpr int deepest = 100;
  /// In bytes. Rust allows no more.
  static constexpr size_t longest_tag = 255;

  std::string_view word_after(const char* at) const {
    const char* const start = kernel::skip(blanks, at);
    return {start, kernel::skip(lexicon_.name_part, start)};
  }

  /// Only a directive at the start of a line counts in a branch that is skipped.
  [[gnu::noinline]] Scanned scan_dead_branch(const Delimited& rule, const char* body) const {
    int depth = 0;
    for (const char* at = body; (at = std::find_if(at, limit_, is_line_end)) < limit_; ++at) {
      const char* const mark = kernel::skip(blanks, at + 1);
      const std::string_view word = *mark == '#' ? word_after(mark + 1) : "";
      if (depth == 0 && (word == "else" || word == "elif" || word == "endif"))
        return unterminated(rule, body, at, false);
      depth += static_cast<int>(word == "if") - static_cast<int>(word == "endif");
    }
    return {unterminated(rule, body, limit_, true).end, rule.kind, true};
  }

  bool accept_delimiter(const char*& at, std::string_view text) const {
    for (size_t i = 0; i < text.size(); ++i) {
      if (at[i] != text[i]) return at[i] == '\\' && accept_with_escapes(at, text);
    }
    at += text.size();
    return !text.empty();
  }

  [[gnu::noinline]] bool accept_with_escapes(const char*& at, std::string_view text) const {
    Character next{0, at};
    for (const char wanted : text) {
      next = character_at(lexicon_, next.end);
      if (next.ascii != wanted) return false;
    }
    at = next.end;
    return true;
  }

  bool accept_closer(const char*& at, const Delimited& rule, std::string_view tag) const {
    const char* end = at;
    if (!accept_delimiter(end, rule.close)) return false;
    if (rule.tagged && !(accept(end, tag) && accept(end, rule.close_after_tag))) return false;
    at = end;
    return true;
  }

  /// Moves `at` past the string or the comment that opens there. Outside a hole's code, only a
  /// string without holes counts.
  bool accept_inner(const char*& at, bool in_code) {
    const SymbolTrie::Match& match = lexicon_.symbols.longest_match(at);
    if (match.opener >= SymbolTrie::number_opener || match.opener_width < match.width) return false;
    const Delimited& rule = lexicon_.delimited[match.opener];
    const bool needs_code = rule.kind == token_kind::comment || rule.hole_braces != 0;
    if (depth_ >= deepest || (needs_code && !in_code)) return false;
    ++depth_;
    const Scanned inner = scan(rule, at + match.opener_width);
    --depth_;
    if (inner.end != nullptr) at = inner.end;
    return inner.end != nullptr;
  }

  /// Gives the place after the hole's code, where its closing brace or its format starts.
  const char* past_code(const char* at) {
    for (int brackets = 0; at < limit_;) {
      if (accept_inner(at, true)) continue;
      // Where `::` is no operator, as in Python, its first colon starts a format.
      if (*at == ':' && lexicon_.symbols.longest_match(at).width > 1 && accept(at, "::")) continue;
      if (brackets == 0 && (*at == '}' || *at == ':')) break;
      if (*at == '(' || *at == '[' || *at == '{') ++brackets;
      if (brackets > 0 && (*at == ')' || *at == ']' || *at == '}')) --brackets;
      at = is_alphanumeric(*at) ? kernel::skip(lexicon_.name_part, at + 1) : at + 1;
    }
    return at;
  }

  /// A format is text like the rest of the string, and may have holes too.
  const char* past_braces(const Delimited& rule, const char* at, bool& in_format) {
    const char* const first = at++;
    const bool first_in_format = std::exchange(in_format, false);
    if (*first == '}') return at;
    // Where one brace opens a hole, two stand for a brace, unless they are a format's first.
    while (*at == '{' && !first_in_format) ++at;
    if (rule.hole_braces == 1 ? (at - first) % 2 == 0 : at - first < rule.hole_braces) return at;
    at = past_code(at);
    in_format = *at == ':';
    return at;
  }

  Scanned scan_body(const Delimited& rule, const char* body, std::string_view tag) {
    uint32_t depth = 1;
    bool in_format = false;
    for (const char* at = body;;) {
      if (at < limit_) at = kernel::skip(rule.plain, at);
      if (at >= limit_) return unterminated(rule, body, limit_, true);
      if (accept_closer(at, rule, tag)) {
        if (rule.doubled && accept(at, rule.close)) continue;
        if (--depth == 0) return {at, rule.kind};
        continue;
      }
      // Such as each star at the start of a comment's lines.
      if (rule.only_closes && *at == rule.close[0]) {
        ++at;
        continue;
      }
      const auto [byte, next] = character_at(lexicon_, at);
      if (!rule.multiline && is_line_end(byte)) return unterminated(rule, body, at, false);
      if (accept_delimiter(at, rule.interpolation)) return {at, token_kind::template_head};
      if (accept_delimiter(at, rule.except)) continue;
      if (accept_delimiter(at, rule.nested)) {
        ++depth;
      } else if (rule.hole_braces != 0 && is_brace(*at)) {
        at = past_braces(rule, at, in_format);
      } else if (rule.string_starts.find(byte) == std::string::npos || !accept_inner(at, false)) {
        at = is_escape(rule, byte, next) ? past_escaped(next) : next;
      }
    }
  }

  /// A brace can't be escaped. Of two backslashes, the second starts no Unicode escape.
  static bool is_escape(const Delimited& rule, char byte, const char* next) {
    if (rule.escape == 0) return byte == '\\' && *next == '\\' && rule.kind == token_kind::comment;
    return byte == rule.escape && (rule.hole_braces == 0 || !is_brace(*next));
  }
  const char* past_escaped(const char* at) const {
    return *at == '\\' && at[-1] != '\\' ? character_at(lexicon_, at).end : past_line_end(at);
  }

  const Lexicon& lexicon_;
  const char* limit_;
  int depth_ = 0;
};

}  // namespace

Character character_at(const Lexicon& lexicon, const char* at) {
  if (*at != '\\' || at[1] != 'u' || !lexicon.has_unicode_escapes) return {*at, at + 1};
  const char* digits = at + 2;
  while (*digits == 'u') ++digits;
  uint32_t code = 0;
  if (std::from_chars(digits, digits + 4, code, 16).ptr != digits + 4) return {*at, at + 1};
  return {code < 0x80 ? static_cast<char>(code) : 'a', digits + 4};
}

Scanned scan_number(const Lexicon& lexicon, const char* start, uint32_t prefix) {
  const bool decimal = is_digit(*start) ? lower(start[1]) != 'x' : *start == '.';
  const char exponent = decimal ? 'e' : 'p';
  bool has_point = *start == '.';
  const char* at = start + prefix;
  for (;; ++at) {
    if (is_alphanumeric(*at)) continue;
    if (*at == '.' && !has_point && point_belongs(lexicon, at[1])) {
      has_point = true;
      continue;
    }
    const bool sign = (*at == '+' || *at == '-') && lower(at[-1]) == exponent && is_digit(at[1]);
    if (!sign && !(lexicon.number_separator.has(*at) && is_alphanumeric(at[1]))) break;
  }
  return {lexicon.number_suffix.has(*at) ? at + 1 : at, token_kind::number};
}

Scanned scan_delimited(const Lexicon& lexicon, const Delimited& rule, const char* body,
                       const char* limit) {
  return BodyScanner(lexicon, limit).scan(rule, body);
}

Scanned scan_regex(const Lexicon& lexicon, const char* start, const char* limit) {
  const auto on_line = [limit](const char* at) { return at < limit && !is_line_end(*at); };
  bool in_class = false;
  const char* at = start + 1;
  for (; on_line(at); ++at) {
    if (*at == '/' && !in_class)
      return {kernel::skip(lexicon.name_part, at + 1), token_kind::regex};
    if (*at == '[' || *at == ']') in_class = *at == '[';
    if (*at == '\\' && on_line(at + 1)) ++at;
  }
  return {at, token_kind::regex};
}

}  // namespace locbench
