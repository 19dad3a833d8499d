#include "corpora/types/dialects.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>

#include "corpora/front_end/language.hpp"
#include "corpora/front_end/lexer_state.hpp"
#include "corpora/types/expression.hpp"

namespace locbench {
namespace {

using Lexemes = std::span<const Lexeme>;
using Sort = Lexeme::Sort;

const Dialect typescript{.infix = {{":", 2, false, true, "?"},
                                   {"?", 2, false, true, "extends"},
                                   {"=", 1, false, true},
                                   {"extends", 2},
                                   {"=>", 3, false, false, "", true},
                                   {"is", 3},
                                   {"in", 3, false, true},
                                   {"as", 3, false, true},
                                   {"|", 4, true},
                                   {"&", 5, true}},
                         .prefix = {{"...", 1},
                                    {"new", 2},
                                    {"abstract", 2},
                                    {"asserts", 2},
                                    {"get", 1},
                                    {"set", 1},
                                    {"const", 6},
                                    {"readonly", 6},
                                    {"keyof", 6},
                                    {"typeof", 6},
                                    {"infer", 6},
                                    {"unique", 6},
                                    {"-", 6}},
                         .brackets = {{"(", ")"}, {"[", "]"}, {"{", "}"}, {"<", ">"}, {"${", "}`"}},
                         .applying = {"<", "[", "("},
                         .qualifier = ".",
                         .labelling = ":",
                         .optionals = true};

const Dialect rbs{
    .infix =
        {{"=>", 1, false, true}, {"<", 2, false, true}, {"|", 3, true}, {"->", 4}, {"&", 5, true}},
    .prefix = {{"?", 7}, {"*", 1}, {"**", 1}, {"^", 3}, {":", 7}, {"::", 7}, {"-", 7}},
    .brackets = {{"(", ")"}, {"[", "]"}, {"{", "}"}},
    .applying = {"[", "("},
    .qualifier = "::",
    .labelling = ":",
    .optionals = true,
    .juxtaposition = 6,
    .marks_as_types = true};

const Dialect purescript{.infix = {{"|", 1, false, true},
                                   {"::", 2, false, true},
                                   {".", 3},
                                   {"=>", 3},
                                   {"->", 3},
                                   {"~>", 3},
                                   {"⇒", 3},
                                   {"→", 3}},
                         .prefix = {{"forall", 4}, {"∀", 4}, {"@", 6}},
                         .brackets = {{"(", ")"}, {"{", "}"}},
                         .qualifier = ".",
                         .labelling = "::",
                         .juxtaposition = 5,
                         .any_operator = 4};

bool among(std::string_view text, std::initializer_list<std::string_view> known) {
  return std::ranges::find(known, text) != known.end();
}

/// Without trivia, and of JSX only the code in its braces. With `splits`, `>>` is two closers.
std::vector<Lexeme> lexemes_of(const SourceFile& file, bool splits) {
  std::vector<Lexeme> words;
  for (const TokenRecord& token : file.tokens) {
    if (token.kind >= token_kind::whitespace && token.kind <= token_kind::comment) continue;
    if (lexer_state::in_markup(token.state) && file.text.view()[raw(token.span.start)] != '{')
      continue;
    Lexeme word{file.text.view().substr(raw(token.span.start), token.span.width()), token.span,
                Sort::mark, token.starts_line};
    if (lexer_state::in_markup(token.state)) {
      // An expression follows, as it does after a parenthesis.
      word.text = "(";
    } else if (token.kind >= token_kind::template_head && token.kind <= token_kind::template_tail) {
      word.text = std::array{"${", "}${", "}`"}[token.kind - token_kind::template_head];
    } else if (token.kind >= token_kind::number && token.kind <= token_kind::regex) {
      word.sort = Sort::literal;
    } else if (among(token_kind_name(*file.language, token.kind), {"name", "keyword"})) {
      word.sort = Sort::word;
    }
    while (splits && word.text.size() > 1 && word.text[0] == '>') {
      const Offset end{raw(word.span.start) + 1};
      words.push_back({word.text.substr(0, 1), {std::exchange(word.span.start, end), end}});
      word.text.remove_prefix(1);
    }
    words.push_back(word);
  }
  return words;
}

/// Follows TypeScript's values far enough to tell an annotation's colon from the others.
class Annotations {
 public:
  /// Whether a type follows the word.
  bool passes(Lexemes words, size_t at) {
    const std::string_view text = words[at].text;
    const Lexeme before = at > 0 ? words[at - 1] : Lexeme{};
    const std::string_view after = at + 1 < words.size() ? words[at + 1].text : "";
    Level& level = levels_.back();
    if (words[at].sort == Sort::literal || among(before.text, {".", "?."})) return false;
    if (among(text, {"(", "[", "{", "${", "<"}) && (text != "<" || level.alias)) {
      const bool cases = text == "{" && std::exchange(level.switches, false);
      levels_.push_back({.object = text == "{" && opens_object(before),
                         .parameters = text == "<",
                         .cases = cases});
    } else if (among(text, {")", "]", "}", "}`"}) || (text == ">" && level.parameters)) {
      if (levels_.size() > 1) levels_.pop_back();
    } else if (text == "<" && level.parameters) {
      levels_.push_back({false, true});
    } else if (text == "type" && at + 2 < words.size() && words[at + 1].sort == Sort::word) {
      level.alias = among(words[at + 2].text, {"=", "<"});
    } else if (text == "switch") {
      level.switches = after == "(";
    } else if (text == "=" && level.alias) {
      level.alias = false;
      return true;
    } else if (text == "?"
                   ? !among(after, {":", ",", ")", ";"}) && before.span.end != words[at].span.start
                   : (text == "case" && !among(after, {":", "?", "("})) ||
                         (text == "default" && after == ":" && level.cases)) {
      ++level.colons;
      level.cases |= text == "case";
    } else if (text == ":") {
      const bool returns = before.text == ")" && level.colons == 0;
      const bool is_type = returns || (level.colons == 0 && !level.object &&
                                       !among(after, {"for", "while", "do", "switch"}));
      level.colons -= level.colons > 0 ? 1 : 0;
      was_case_ = level.cases;
      return is_type;
    }
    return false;
  }

 private:
  struct Level {
    /// An object literal or a pattern, whose colons lead to values.
    bool object = false;
    /// An alias's type parameters.
    bool parameters = false;
    /// After `type Name`.
    bool alias = false;
    /// After `switch`, and within its braces.
    bool switches = false;
    bool cases = false;
    /// Those that a conditional or a `case` is owed.
    uint32_t colons = 0;
  };

  bool opens_object(const Lexeme& before) const {
    if (before.text == ":") return !was_case_;
    return among(before.text, {"=", "(", "[", ",", "?", "...", "||", "&&", "??", "${", "return",
                               "yield", "throw", "default", "const", "let", "var"});
  }

  std::vector<Level> levels_{1};
  bool was_case_ = false;
};

size_t read_after(const Lexeme& mark, Lexemes words, const Dialect& dialect, TypeKinds& kinds,
                  WrittenTypes& types) {
  const size_t before = types.records.size();
  const size_t passed = read_type(words, dialect, kinds, types.records);
  if (types.records.size() == before) types.unread.push_back(mark.span.start);
  return passed;
}

WrittenTypes typescript_types(Lexemes words, TypeKinds& kinds) {
  WrittenTypes types;
  Annotations annotations;
  for (size_t at = 0; at < words.size(); ++at) {
    if (annotations.passes(words, at))
      at += read_after(words[at], words.subspan(at + 1), typescript, kinds, types);
  }
  return types;
}

/// After the colon of a method, an attribute, a variable or a constant, or an alias's `=`. A type
/// goes on over a line end within brackets, or before an operator.
WrittenTypes rbs_types(Lexemes words, TypeKinds& kinds) {
  WrittenTypes types;
  for (size_t at = 0; at + 1 < words.size(); ++at) {
    const bool is_symbol = words[at].span.end == words[at + 1].span.start &&
                           (at == 0 || words[at - 1].span.end != words[at].span.start);
    if (!among(words[at].text, {":", "="}) || is_symbol) continue;
    size_t end = at + 1;
    for (int depth = 0; end < words.size(); ++end) {
      const Lexeme& word = words[end];
      if (depth <= 0 && end > at + 1 && (word.starts_line || word.text == "end") &&
          !among(word.text, {"|", "&", "->", "{", "?"}) &&
          !among(words[end - 1].text, {"|", "&", "->"})) {
        break;
      }
      depth += among(word.text, {"(", "[", "{"}) - among(word.text, {")", "]", "}"});
    }
    read_after(words[at], words.subspan(at + 1, end - at - 1), rbs, kinds, types);
    at = end - 1;
  }
  return types;
}

/// After `::`, or an alias's `=`. A type goes on over the lines that are indented further than the
/// one on which its name stands.
WrittenTypes purescript_types(const SourceFile& file, Lexemes words, TypeKinds& kinds) {
  const auto indent = [&](const Lexeme& word) {
    const size_t start = raw(word.span.start);
    return start - (file.text.view().substr(0, start).find_last_of("\r\n") + 1);
  };
  WrittenTypes types;
  size_t line = 0;
  bool alias = false;
  for (size_t at = 0; at < words.size();) {
    if (among(words[at].text, {"let", "where"}) && at + 1 < words.size() &&
        !words[at + 1].starts_line) {
      line = indent(words[++at]);
    }
    const bool follows = among(words[at].text, {"::", "∷"}) || (alias && words[at].text == "=");
    if (words[at].starts_line && !follows) {
      line = at == 0 ? 0 : indent(words[at]);
      alias = words[at].text == "type";
    }
    ++at;
    if (!follows) continue;
    size_t end = at;
    for (int depth = 0; end < words.size(); ++end) {
      const Lexeme& word = words[end];
      if ((word.starts_line && indent(word) <= line) ||
          (depth == 0 && among(word.text, {")", "}", "]", ",", "=", "::", "where", "<-"}))) {
        break;
      }
      depth += among(word.text, {"(", "[", "{"}) - among(word.text, {")", "]", "}"});
    }
    read_after(words[at - 1], words.subspan(at, end - at), purescript, kinds, types);
    at = end;
  }
  return types;
}

}  // namespace

WrittenTypes written_types(const SourceFile& file, TypeKinds& kinds) {
  const std::string& language = file.language->name;
  if (language == "rbs") return rbs_types(lexemes_of(file, false), kinds);
  if (language == "purescript") return purescript_types(file, lexemes_of(file, false), kinds);
  std::string extension = std::filesystem::path(file.uri).extension();
  for (char& letter : extension)
    letter = static_cast<char>(std::tolower(static_cast<uint8_t>(letter)));
  if (language != "javascript" || among(extension, {".js", ".mjs", ".cjs", ".jsx"})) return {};
  return typescript_types(lexemes_of(file, true), kinds);
}

}  // namespace locbench
