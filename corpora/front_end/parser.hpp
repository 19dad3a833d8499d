// The parser of every language. It finds structure in any tokens, in linear time, without
// recursion.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "corpora/front_end/language.hpp"
#include "layouts/records.hpp"

namespace locbench {

namespace parsing {
class Machine;
}

/// A parser that is reused allocates nothing for a file that it has seen before.
class Parser {
 public:
  Parser();
  Parser(Parser&&) noexcept;
  Parser& operator=(Parser&&) noexcept;
  ~Parser();

  /// The arguments outlive the parse. `tokens` are all that the lexer makes of `text`.
  void start(const Language& language, std::string_view text, std::span<const TokenRecord> tokens);
  /// The next few nodes in post-order, or none after the root. They and their named children are
  /// valid until the next call.
  std::span<const NodeRecord> advance();

 private:
  std::unique_ptr<parsing::Machine> machine_;
};

std::string_view node_kind_name(const Language& language, uint16_t kind);
std::string_view child_name(ChildName name);

}  // namespace locbench
