// What the lexer must know in order to restart at a token.
//
// Bit 0 says that an operand may start here, so that a slash opens a regex. Above it is a stack of
// octal digits, where a 22nd pushes the oldest out.
//
//   code in a template or in JSX   1, plus the brackets open in it, up to 6; each further one is a
//   7 JSX                            a Markup digit, and above it a 0
//
// So one template fits in states below 14.
#pragma once

#include <cstdint>

#include "layouts/records.hpp"

namespace locbench::lexer_state {

inline constexpr LexerState regex_bit = 1;
inline constexpr LexerState digit_unit = 2;

constexpr uint32_t top_digit(LexerState state) { return state / digit_unit % 8; }
constexpr LexerState push(LexerState state, uint32_t digit) {
  return (state / digit_unit * 8 + digit) * digit_unit + (state & regex_bit);
}
constexpr LexerState pop(LexerState state) {
  return state / digit_unit / 8 * digit_unit + (state & regex_bit);
}
constexpr LexerState open_bracket(LexerState state) {
  return top_digit(state) < 6 ? state + digit_unit : push(state, 7);
}
constexpr LexerState close_bracket(LexerState state) {
  return top_digit(state) == 7 ? pop(state) : state - digit_unit;
}

/// `children` is within one element, and each digit above it within one more.
enum Markup : uint8_t { no_markup, opening_tag, closing_tag, children, most_children = 7 };

constexpr bool in_markup(LexerState state) {
  return state >= 8 * digit_unit && top_digit(state) == 0;
}
constexpr uint32_t markup_of(LexerState state) {
  return in_markup(state) ? top_digit(pop(state)) : uint32_t{no_markup};
}
constexpr LexerState push_markup(LexerState state, uint32_t digit) {
  return push(push(state, digit), 0);
}
constexpr LexerState pop_markup(LexerState state) { return pop(pop(state)); }

constexpr LexerState open_element(LexerState state) {
  const uint32_t digit = markup_of(state);
  return digit >= children && digit < most_children ? push_markup(pop_markup(state), digit + 1)
                                                    : push_markup(state, children);
}
constexpr LexerState close_element(LexerState state) {
  const uint32_t digit = markup_of(state);
  if (digit < children) return state;
  return digit > children ? push_markup(pop_markup(state), digit - 1) : pop_markup(state);
}

}  // namespace locbench::lexer_state
