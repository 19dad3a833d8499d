#include "corpora/front_end/description/vocabulary.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include <fmt/format.h>

namespace locbench {
namespace {

constexpr size_t most_spellings = 1000;

[[noreturn]] void refuse_more(const Field& field) {
  field.fail(fmt::format("a language has at most {} keywords and operators", most_spellings));
}

bool is_word(const Lexicon& lexicon, std::string_view spelling) {
  if (spelling.size() > 1 && lexicon.name_suffix.has(spelling.back())) spelling.remove_suffix(1);
  return lexicon.name_start.has(spelling.front()) &&
         std::ranges::all_of(spelling.substr(1), [&](char b) { return lexicon.name_part.has(b); });
}

bool is_operator(std::string_view spelling) {
  return std::ispunct(static_cast<unsigned char>(spelling.front())) != 0 && spelling[0] != '_' &&
         std::ranges::all_of(spelling, [](unsigned char byte) { return byte > ' ' && byte < 127; });
}

}  // namespace

Vocabulary::Vocabulary(Language& language) : language_(language) {
  language.lexicon.widths.resize(token_kind::first_spelled);
  language.grammar.syntax.resize(token_kind::first_spelled);
}

uint16_t Vocabulary::kind(const Field& field, std::string spelling) {
  Lexicon& lexicon = language_.lexicon;
  if (lexicon.ignore_case) spelling = lower_case(std::move(spelling));
  if (const auto known = kinds_.find(spelling); known != kinds_.end()) return known->second;

  if (spelling.empty() || spelling.size() > longest_spelling) {
    field.fail(fmt::format("a keyword or an operator has 1 to {} bytes", longest_spelling));
  }
  const bool word = is_word(lexicon, spelling);
  if (!word && !is_operator(spelling)) {
    field.fail(fmt::format("\"{}\" is neither a name nor an operator", spelling));
  }
  if (kinds_.size() >= most_spellings) refuse_more(field);
  const auto kind = static_cast<uint16_t>(lexicon.widths.size());
  lexicon.widths.push_back(static_cast<uint8_t>(spelling.size()));
  language_.grammar.syntax.push_back({.word = word});
  kinds_.emplace(std::move(spelling), kind);
  return kind;
}

void Vocabulary::join(const Field& field) {
  Lexicon& lexicon = language_.lexicon;
  const std::string both = lexicon.ignore_case ? lower_case(field.text()) : field.text();
  const size_t space = both.find(' ');
  if (space == std::string::npos) field.fail("expected two words, with a space between");
  const std::string second = both.substr(space + 1);
  const uint16_t first = kind(field, both.substr(0, space));
  if (!language_.grammar.syntax[first].word ||
      !language_.grammar.syntax[kind(field, second)].word) {
    field.fail("only words can be joined");
  }
  if (kinds_.size() >= most_spellings) refuse_more(field);
  const auto joined = static_cast<uint16_t>(lexicon.widths.size());
  if (!kinds_.emplace(both, joined).second) return;
  lexicon.widths.push_back(0);
  language_.grammar.syntax.push_back({.word = true});
  lexicon.joins.push_back({first, joined, Word::of(second)});
  lexicon.extends_name[' '] = lexicon.extends_name['\t'] = true;
}

bool Vocabulary::is_joined(const Field& field) const {
  const std::string text = field.text();
  return text.find(' ') != std::string::npos &&
         kinds_.contains(language_.lexicon.ignore_case ? lower_case(text) : text);
}

Syntax& Vocabulary::syntax(const Field& field) {
  const uint16_t found = kind(field);
  return language_.grammar.syntax[found];
}

std::string lower_case(std::string text) {
  for (char& byte : text) {
    if (byte >= 'A' && byte <= 'Z') byte = static_cast<char>(byte - 'A' + 'a');
  }
  return text;
}

}  // namespace locbench
