#include "corpora/front_end/lookaround.hpp"

#include <algorithm>

#include "corpora/front_end/literals.hpp"

namespace locbench {
namespace {

using Text = std::string_view;

constexpr size_t reach = 1024;
constexpr Text white_space = " \t\v\f\r\n";

Text near_end(Text text) { return text.substr(text.size() - std::min(text.size(), reach)); }
Text trim_end(Text text) { return text.substr(0, text.find_last_not_of(white_space) + 1); }
Text trim_start(Text text) {
  return text.substr(std::min(text.find_first_not_of(white_space), text.size()));
}

/// Without the white space and the block comments at its end.
Text trim_trivia(Text text) {
  for (text = trim_end(text); text.size() >= 4 && text.ends_with("*/");) {
    const size_t opener = text.rfind("/*", text.size() - 4);
    if (opener == Text::npos) break;
    text = trim_end(text.substr(0, opener));
  }
  return text;
}

/// Each of these two takes the word off the text.
Text take_last_word(const Lexicon& lexicon, Text& text) {
  size_t start = text.size();
  while (start > 0 && lexicon.name_part.has(text[start - 1])) --start;
  const Text word = text.substr(start);
  text = trim_trivia(text.substr(0, start));
  return word;
}

Text take_first_word(const Lexicon& lexicon, Text& text) {
  size_t end = 0;
  while (end < text.size() && lexicon.name_part.has(text[end])) ++end;
  const Text word = text.substr(0, end);
  text = trim_start(text.substr(end));
  return word;
}

bool ends_with_point(Text text) { return text.ends_with('.') && !text.ends_with("..."); }

/// The text before the parenthesis that its last one closes, or nothing. With a `depth` of 1, that
/// before the one that is still open.
Text before_parentheses(Text text, int depth = 0) {
  const auto is_escaped = [&](size_t at) {
    return (at - (text.substr(0, at).find_last_not_of('\\') + 1)) % 2 == 1;
  };
  for (size_t at = text.size(); at-- > 0;) {
    const char mark = text[at];
    if (Text("()'\"`").find(mark) == Text::npos || is_escaped(at)) continue;
    if (mark == '(' || mark == ')') {
      depth += mark == ')' ? 1 : -1;
      if (depth == 0) return trim_trivia(text.substr(0, at));
      continue;
    }
    // A quote without a partner on its line is in a comment or a regex.
    size_t opener = at - 1;
    while (opener != Text::npos && text[opener] != '\n' &&
           (text[opener] != mark || is_escaped(opener)))
      --opener;
    if (opener != Text::npos && text[opener] == mark) at = opener;
  }
  return {};
}

bool ends_with_condition_keyword(const Lexicon& lexicon, Text text) {
  Text word = take_last_word(lexicon, text);
  if (word == "await") word = take_last_word(lexicon, text);
  return std::ranges::count(lexicon.condition_keywords, word) > 0 &&
         !(ends_with_point(text) && text.end() == word.begin());
}

bool ends_with_condition(const Lexicon& lexicon, Text text) {
  return text.ends_with(')') && ends_with_condition_keyword(lexicon, before_parentheses(text));
}

/// As in `for (const [a, b] of`, and not in `for (a = of`.
bool ends_with_condition_operator(const Lexicon& lexicon, Text text) {
  const Text word = take_last_word(lexicon, text);
  if (text.empty() || std::ranges::count(lexicon.condition_operators, word) == 0) return false;
  return (lexicon.name_part.has(text.back()) || text.back() == ']' || text.back() == '}') &&
         ends_with_condition_keyword(lexicon, before_parentheses(text, 1));
}

/// For a slash that starts a line, after an operand that may have ended a statement such as an
/// import. `/a/.test(b)` can't be a division, and `/a/g.test(b)` is one unless it would be absurd.
bool starts_with_a_call_on_a_regex(const Lexicon& lexicon, Text before, Text rest) {
  const Text regex(rest.begin(), scan_regex(lexicon, rest.begin(), rest.end()).end);
  rest = trim_start(rest.substr(std::min(regex.size(), rest.size())));
  if (rest.starts_with("?.")) rest.remove_prefix(1);
  const bool has_member = rest.size() > 1 && rest[0] == '.' && lexicon.name_start.has(rest[1]);
  // A slash without a partner on its line is a division.
  if (!(has_member || rest.starts_with("[Symbol.")) || regex.rfind('/') == 0) return false;
  return regex.ends_with('/') || before.ends_with('"') || before.ends_with('\'') ||
         (regex[1] != ' ' && regex.find_first_of("\\^`") != Text::npos);
}

/// After `<T>`, parentheses and then `=>` or `:` are a signature, as in `<T>(x: T) => x`.
bool is_signature(Text text) {
  int depth = 0;
  for (size_t at = 0; at < text.size() && !text.substr(at).starts_with("</"); ++at) {
    depth += static_cast<int>(text[at] == '(') - static_cast<int>(text[at] == ')');
    if (depth > 0) continue;
    const Text rest = trim_start(text.substr(at + 1));
    return rest.starts_with("=>") ||
           (rest.starts_with(':') &&
            rest.substr(0, rest.find_first_of(";\r\n")).find("</") == Text::npos);
  }
  return false;
}

}  // namespace

bool takes_no_operand(const Lexicon& lexicon, Text before) {
  before = trim_trivia(near_end(before));
  if (before.size() > 1 && before.ends_with('!')) {
    const char last = before[before.size() - 2];
    before.remove_suffix(1);
    if (last == ')' || last == ']') return !ends_with_condition(lexicon, before);
    const Text word = take_last_word(lexicon, before);
    return !word.empty() && word != "return" && word != "typeof" && word != "else";
  }
  const Text word = take_last_word(lexicon, before);
  if (word == "function" || word == "class") return true;
  // A comment on the line before may end with a point.
  return !word.empty() && ends_with_point(before) && before.end() == word.begin();
}

bool regex_follows_operand(const Lexicon& lexicon, Text before, Text rest) {
  const Text whole = near_end(before);
  before = trim_trivia(whole);
  rest = rest.substr(0, reach);
  if (ends_with_condition_operator(lexicon, before) ||
      (whole.find_first_of("\r\n", before.size()) != Text::npos &&
       starts_with_a_call_on_a_regex(lexicon, before, rest)))
    return true;
  if (!before.ends_with(')') && (!before.ends_with('}') || rest.starts_with("/>"))) return false;
  const size_t closer = rest.find_first_of("/\r\n", 1);
  if (closer == Text::npos || rest[closer] != '/') return false;
  if (before.ends_with('}')) return rest[1] != ' ';
  return ends_with_condition(lexicon, before);
}

bool opens_markup(const Lexicon& lexicon, Text rest) {
  rest = trim_start(rest.substr(1, reach));
  if (rest.starts_with('>')) return true;
  if (rest.empty() || !lexicon.name_start.has(rest[0])) return false;
  if (take_first_word(lexicon, rest) == "const" || rest.empty()) return false;
  if (rest[0] == '>') {
    rest = trim_start(rest.substr(1));
    return !rest.starts_with('(') || !is_signature(rest);
  }
  if (!lexicon.name_start.has(rest[0])) return Text("/{.-:<").find(rest[0]) != Text::npos;
  return take_first_word(lexicon, rest) != "extends" || rest.starts_with('=') ||
         rest.starts_with('>');
}

}  // namespace locbench
