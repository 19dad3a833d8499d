// The part of a description that says what tokens look like.
#include <algorithm>
#include <cctype>
#include <utility>

#include <fmt/format.h>

#include "corpora/front_end/description/description.hpp"

namespace locbench {
namespace {

constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_";
constexpr std::string_view digits = "0123456789";
constexpr std::string_view tag_mark = "{tag}";
constexpr size_t most_openers = 500;
constexpr size_t longest_set = 128;

ByteSet read_set(const Field& field, ByteSet set = {}) {
  return with(set, field.characters(longest_set));
}

/// What stands before and after "{tag}". Without a tag, the second is empty.
std::pair<std::string, std::string> split_at_tag(const Field& field, bool tagged) {
  const std::string text = field.characters(longest_spelling + (tagged ? tag_mark.size() : 0));
  const size_t mark = text.find(tag_mark);
  if (tagged ? mark == 0 || mark == std::string::npos : mark != std::string::npos) {
    field.fail("with \"tag\", and only then, \"open\" and \"close\" hold {tag} after a character");
  }
  if (!tagged) return {text, ""};
  return {text.substr(0, mark), text.substr(mark + tag_mark.size())};
}

/// But for the closer.
ByteSet plain_bytes(const Delimited& rule, bool has_unicode_escapes) {
  ByteSet plain{.non_ascii = true};
  plain.rows.fill(0xFF);
  // An empty string gives the NUL, which must stop the scan anyway: the text may end there.
  for (const char byte :
       {'\0', rule.nested[0], rule.interpolation[0], rule.except[0], rule.escape}) {
    plain.remove(byte);
  }
  for (const char byte : rule.string_starts) plain.remove(byte);
  if (rule.hole_braces != 0) {
    plain.remove('{');
    plain.remove('}');
  }
  if (has_unicode_escapes) plain.remove('\\');
  if (!rule.multiline) {
    plain.remove('\n');
    plain.remove('\r');
  }
  return plain;
}

class LiteralReader {
 public:
  explicit LiteralReader(Lexicon& lexicon) : lexicon_(lexicon) {}

  void comment(const Field& field) {
    field.allow(
        {"open", "close", "nested", "escape", "tag", "except", "strings", "words", "dead_branch"});
    const bool block = static_cast<bool>(field["close"]);
    if (!block && field["nested"].flag())
      field["nested"].fail("only a comment with \"close\" nests");
    Delimited rule{.kind = token_kind::comment,
                   .except = field["except"].characters(longest_spelling),
                   .string_starts = field["strings"].characters(longest_set),
                   .dead_branch = field["dead_branch"].flag(),
                   .multiline = block};
    for (const Field& word : field["words"].items())
      rule.words.push_back(word.characters(longest_spelling));
    if (rule.dead_branch && (block || rule.words.empty()))
      field["dead_branch"].fail("it goes with \"words\", and without \"close\"");
    add(field, std::move(rule), field["close"]);
  }

  void string(const Field& field) {
    field.allow({"open", "close", "prefixes", "escape", "doubled", "multiline", "nested",
                 "character", "tag", "interpolation", "holes", "needs_prefix"});
    Delimited rule{.doubled = field["doubled"].flag(),
                   .multiline = field["multiline"].flag(),
                   .character = field["character"].flag()};
    if (field["interpolation"]) rule.interpolation = interpolation(field);
    const std::string holes = field["holes"].characters(longest_spelling);
    if (holes.find_first_not_of('{') != holes.npos || (field["holes"] && field["interpolation"]))
      field["holes"].fail("it is one or more {, in a string without \"interpolation\"");
    rule.hole_braces = holes.size();
    if (rule.character && field["tag"]) field.fail("a \"character\" has no \"tag\"");
    add(field, std::move(rule), field["close"] ? field["close"] : field["open"]);
  }

  void numbers(const Field& field) {
    field.allow({"prefixes", "separators", "suffixes", "leading_point", "trailing_point"});
    lexicon_.number_separator = read_set(field["separators"]);
    lexicon_.number_suffix = read_set(field["suffixes"]);
    lexicon_.trailing_point = field["trailing_point"].flag();
    for (const Field& prefix : field["prefixes"].items()) {
      open(prefix, prefix.characters(longest_spelling), "", SymbolTrie::number_opener);
    }
    if (!field["leading_point"].flag()) return;
    for (const char digit : digits) open(field, "", {'.', digit}, SymbolTrie::number_opener);
  }

 private:
  std::string interpolation(const Field& string) {
    const Field field = string["interpolation"];
    std::string opener = field.characters(longest_spelling);
    const size_t bracket = std::string_view("([{").find(opener.back());
    if (bracket == std::string::npos) field.fail("it must end with (, [ or {");
    if (lexicon_.template_open != 0) field.fail("only one kind of string can have interpolation");
    if (string["tag"] || string["character"].flag() || string["nested"].flag()) {
      field.fail("it goes with none of \"tag\", \"character\" and \"nested\"");
    }
    lexicon_.template_string = static_cast<uint16_t>(lexicon_.delimited.size());
    lexicon_.template_open = opener.back();
    lexicon_.template_close = ")]}"[bracket];
    return opener;
  }

  void add(const Field& field, Delimited rule, const Field& close) {
    rule.tagged = static_cast<bool>(field["tag"]);
    rule.tag = read_set(field["tag"]);
    rule.escape = field["escape"].punctuation();
    std::string opener;
    std::tie(opener, rule.open_after_tag) = split_at_tag(field.required("open"), rule.tagged);
    std::tie(rule.close, rule.close_after_tag) = split_at_tag(close, rule.tagged);
    if (field["nested"].flag()) rule.nested = opener;
    if (rule.tagged && !rule.nested.empty()) field.fail("what has a \"tag\" can't be \"nested\"");
    rule.plain = plain_bytes(rule, lexicon_.has_unicode_escapes);
    rule.only_closes = !rule.close.empty() && rule.plain.has(rule.close[0]);
    rule.plain.remove(rule.close[0]);

    const auto index = static_cast<uint16_t>(lexicon_.delimited.size());
    lexicon_.delimited.push_back(std::move(rule));
    if (!field["needs_prefix"].flag()) open(field["open"], "", opener, index);
    for (const Field& prefix : field["prefixes"].items()) {
      open(prefix, prefix.characters(longest_spelling), opener, index);
    }
  }

  /// A prefix matches in any letter case.
  void open(const Field& field, const std::string& prefix, const std::string& rest, uint16_t what) {
    const std::string opener = prefix + rest;
    if (std::isdigit(opener[0]) != 0) field.fail("a digit always begins a number");
    if (++openers_ > most_openers) {
      field.fail(fmt::format("a language has at most {} openers, prefixes counted", most_openers));
    }
    SymbolTrie& trie = lexicon_.symbols;
    const uint16_t node =
        add_path(trie, add_path(trie, SymbolTrie::root, prefix, true), rest, lexicon_.ignore_case);
    SymbolTrie::Match& match = trie.matches[node];
    if (match.opener != SymbolTrie::no_opener && match.opener != what) {
      field.fail(fmt::format("{} already opens something else", opener));
    }
    match.opener = what;
    match.opener_width = static_cast<uint8_t>(opener.size());
    if (lexicon_.name_start.has(opener[0])) watch_names(opener, what);
  }

  /// The lexer first takes such an opener for a name, and looks again if this byte follows.
  void watch_names(std::string_view opener, uint16_t what) {
    const auto* other = std::find_if_not(opener.begin() + 1, opener.end(),
                                         [&](char byte) { return lexicon_.name_part.has(byte); });
    if (other != opener.end()) {
      lexicon_.extends_name[*other] = true;
    } else if (what == SymbolTrie::number_opener || !lexicon_.delimited[what].tagged) {
      lexicon_.extends_name.fill(true);
    } else {
      const Delimited& rule = lexicon_.delimited[what];
      for (char byte = '!'; byte <= '~'; ++byte) {
        lexicon_.extends_name[byte] |=
            rule.tag.has(byte) || rule.open_after_tag.empty() || byte == rule.open_after_tag[0];
      }
    }
  }

  Lexicon& lexicon_;
  size_t openers_ = 0;
};

bool ends_operand(const Syntax& syntax) {
  return syntax.role == Role::name || syntax.role == Role::literal || syntax.role == Role::type ||
         syntax.role == Role::close;
}

void read_regex(const Field& field, Vocabulary& vocabulary, Language& language) {
  field.allow({"not_after", "after_conditions", "in_conditions"});
  IdSet dividing;
  for (const Field& item : field["not_after"].items())
    dividing.ids.push_back(vocabulary.kind(item));
  Lexicon& lexicon = language.lexicon;
  lexicon.has_regex = static_cast<bool>(field);
  for (const Field& item : field["after_conditions"].items())
    lexicon.condition_keywords.push_back(item.characters(longest_spelling));
  for (const Field& item : field["in_conditions"].items())
    lexicon.condition_operators.push_back(item.characters(longest_spelling));
  for (const Syntax& syntax : language.grammar.syntax) {
    lexicon.regex_after.push_back(lexicon.has_regex && !ends_operand(syntax) ? 1 : 0);
  }
  for (const uint16_t kind : dividing.ids) lexicon.regex_after[kind] = 0;
}

}  // namespace

void read_names(const Field& description, Lexicon& lexicon) {
  const Field names = description["names"];
  names.allow({"start", "part", "suffixes"});
  const ByteSet usual = with({.non_ascii = true}, letters);
  lexicon.name_start = read_set(names["start"], usual);
  lexicon.name_part = read_set(names["part"], with(usual, digits));
  lexicon.name_suffix = read_set(names["suffixes"]);
  lexicon.ignore_case = description["ignore_case"].flag();
  for (size_t byte = 0; byte < lexicon.extends_name.size(); ++byte) {
    lexicon.extends_name[byte] =
        lexicon.ignore_case || lexicon.name_suffix.has(static_cast<char>(byte));
  }
}

void read_lexicon(const Field& description, Vocabulary& vocabulary, Language& language) {
  Lexicon& lexicon = language.lexicon;
  lexicon.symbols.edges.resize(SymbolTrie::root + 1);
  lexicon.symbols.matches.resize(SymbolTrie::root + 1);
  lexicon.continuation = description["line_continuation"].punctuation();
  lexicon.operator_part = read_set(description["operator_characters"]);
  lexicon.has_unicode_escapes = description["unicode_escapes"].flag();
  lexicon.extends_name['\\'] |= lexicon.has_unicode_escapes;
  LiteralReader reader(lexicon);
  for (const Field& comment : description["comments"].items()) reader.comment(comment);
  for (const Field& string : description["strings"].items()) reader.string(string);
  reader.numbers(description["numbers"]);
  read_regex(description["regex"], vocabulary, language);
}

}  // namespace locbench
