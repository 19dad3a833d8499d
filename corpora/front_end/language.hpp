// A language, compiled from its description into the tables that the lexer and the parser run on.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "layouts/records.hpp"

namespace locbench {

struct Language {
  std::string name;
  std::string summary;
  /// In lower case, with the dot.
  std::vector<std::string> extensions;
  /// Runs of white space, line ends and comments are tokens too.
  bool trivia = false;

  /// By token kind: the width of every token of that kind, or 0 if it varies.
  std::vector<uint8_t> widths;
};

std::string_view token_kind_name(const Language& language, uint16_t kind);

}  // namespace locbench
