#include "corpora/front_end/language.hpp"

#include <array>

namespace locbench {

std::string_view token_kind_name(const Language& language, uint16_t kind) {
  static constexpr std::array<std::string_view, token_kind::first_spelled> shared{
      "unknown",  "name",     "number",     "string",   "regex",   "template",   "template",
      "template", "operator", "whitespace", "line_end", "comment", "end_of_text"};
  if (!language.kind_names.empty()) return language.kind_names[kind];
  if (kind < shared.size()) return shared[kind];
  const Syntax& syntax = language.grammar.syntax.at(kind);
  if (!syntax.word) return "operator";
  return syntax.role == Role::name ? "name" : "keyword";
}

}  // namespace locbench
