#include "corpora/front_end/parser.hpp"

#include <array>

#include "corpora/front_end/parser/machine.hpp"

namespace locbench {

Parser::Parser() : machine_(std::make_unique<parsing::Machine>()) {}
Parser::Parser(Parser&&) noexcept = default;
Parser& Parser::operator=(Parser&&) noexcept = default;
Parser::~Parser() = default;

void Parser::start(const Language& language, std::string_view text,
                   std::span<const TokenRecord> tokens) {
  machine_->start(language, text, tokens);
}

std::span<const NodeRecord> Parser::advance() { return machine_->advance(); }

std::string_view node_kind_name(const Language& language, uint16_t kind) {
  if (!language.kind_names.empty()) return language.kind_names[kind];
  static constexpr auto names = std::to_array<std::string_view>(
      {"file",       "name",      "literal",   "error",      "group",       "block",
       "template",   "call",      "signature", "index",      "generic",     "initializer",
       "member",     "unary",     "binary",    "assignment", "conditional", "lambda",
       "expression", "statement", "control",   "clause",     "declaration", "directive"});
  static_assert(names.size() == raw(NodeKind::directive) + 1);
  return kind < names.size() ? names[kind] : "unknown";
}

std::string_view child_name(ChildName name) {
  static constexpr auto names =
      std::to_array<std::string_view>({"keyword", "name", "arguments", "condition", "value", "body",
                                       "operator", "else", "open", "close"});
  static_assert(names.size() == raw(parsing::Part::close) + 1);
  return raw(name) < names.size() ? names[raw(name)] : "unknown";
}

}  // namespace locbench
