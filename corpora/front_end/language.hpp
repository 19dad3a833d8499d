// A language, compiled from its description into the tables that the lexer and the parser run on.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "corpora/front_end/grammar.hpp"
#include "corpora/front_end/lexicon.hpp"
#include "layouts/records.hpp"

namespace locbench {

struct Language {
  std::string name;
  std::string summary;
  /// In lower case.
  std::vector<std::string> aliases;
  /// In lower case, with the dot.
  std::vector<std::string> extensions;
  /// Runs of white space, line ends and comments are tokens too.
  bool trivia = false;

  /// For the extensions in `extensions_without_markup`: the same language without JSX.
  std::shared_ptr<Language> without_markup;
  std::vector<std::string> extensions_without_markup;

  Lexicon lexicon;
  Grammar grammar;
  /// Only a tape has these, for its tokens and nodes alike.
  std::vector<std::string> kind_names;
};

/// One of: name, keyword, operator, number, string, regex, template, unknown, and for trivia
/// whitespace, line_end and comment.
std::string_view token_kind_name(const Language& language, uint16_t kind);

}  // namespace locbench
