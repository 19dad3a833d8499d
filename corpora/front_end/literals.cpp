#include "corpora/front_end/literals.hpp"

#include <algorithm>
#include <string_view>

namespace locbench {
namespace {

constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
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
  while (escaped && at - body < longest_spelling &&
         (is_alphanumeric(*at) || *at == '{' || *at == '}')) {
    ++at;
  }
  return accept(at, rule.close) ? Scanned{at, rule.kind} : Scanned{};
}

bool accept_closer(const char*& at, const Delimited& rule, std::string_view tag) {
  const char* end = at;
  if (rule.close.empty() || !accept(end, rule.close)) return false;
  if (rule.tagged && !(accept(end, tag) && accept(end, rule.close_after_tag))) return false;
  at = end;
  return true;
}

Scanned scan_body(const Delimited& rule, const char* body, const char* limit,
                  std::string_view tag) {
  uint32_t depth = 1;
  for (const char* at = body;;) {
    at = kernel::skip(rule.plain, at);
    if (at >= limit || (!rule.multiline && is_line_end(*at))) {
      return unterminated(rule, body, std::min(at, limit), at >= limit);
    }
    if (accept_closer(at, rule, tag)) {
      if (rule.doubled && accept(at, rule.close)) continue;
      if (--depth == 0) return {at, rule.kind};
    } else if (!rule.interpolation.empty() && accept(at, rule.interpolation)) {
      return {at, token_kind::template_head};
    } else if (!rule.nested.empty() && accept(at, rule.nested)) {
      ++depth;
    } else {
      at = rule.escape != 0 && *at == rule.escape ? past_line_end(at + 1) : at + 1;
    }
  }
}

}  // namespace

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

Scanned scan_delimited(const Delimited& rule, const char* body, const char* limit) {
  if (rule.character) return scan_character(rule, body, limit);
  std::string_view tag;
  if (rule.tagged) {
    size_t size = 0;
    while (size < longest_spelling && rule.tag.has(body[size])) ++size;
    tag = {body, size};
    body += size;
    if (!accept(body, rule.open_after_tag)) return {};
  }
  return scan_body(rule, body, limit, tag);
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
