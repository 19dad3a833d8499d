// A token's end from its start, by lexing that one token again, as Clang and Zig do.
//
// Their languages lex the same way anywhere. A regex or the rest of a template doesn't, so the ends
// of such tokens stand in a side table.
#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>

#include "layouts/contract.hpp"
#include "layouts/parts/side_table.hpp"

namespace locbench {

template <RestartableLexer Lexer>
class TokenEnds {
 public:
  TokenEnds() = default;
  explicit TokenEnds(const Source& source) : text_(source.text), language_(source.language) {}

  /// Called for each token that has width, in order.
  void note(const TokenRecord& token) {
    if (token.contextual) [[unlikely]] {
      contextual_.add(raw(token.span.start), token.span.end);
    }
  }

  void shrink() { contextual_.shrink(); }

  uint32_t text_size() const { return text_.size(); }
  uint32_t fixed_width(uint16_t kind) const { return Lexer::fixed_width(*language_, kind); }

  Offset end_of(Offset start) const {
    if (const Offset* end = contextual_.find(raw(start))) return *end;
    TokenRecord token;
    return Lexer(*language_, text_, start, LexerState{}).next(token) ? token.span.end : start;
  }

  auto owned() const { return std::tie(contextual_); }

 private:
  std::string_view text_;
  const Language* language_ = nullptr;
  SideTable<Offset> contextual_;
};

}  // namespace locbench
