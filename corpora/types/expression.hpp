// Reads one type expression from the lexer's tokens, by the precedence of its operators and without
// recursion. A Dialect is all that it knows of a language.
#pragma once

#include <span>
#include <string_view>

#include "corpora/types/types.hpp"

namespace locbench {

struct Lexeme {
  enum class Sort : uint8_t { word, literal, mark };

  /// The parts of a template with expressions are spelled `${`, `}${` and "}`".
  std::string_view text;
  Span span;
  Sort sort = Sort::mark;
  bool starts_line = false;
};

struct Dialect {
  struct Operator {
    std::string_view text;
    /// From 1, the loosest. An infix operator groups to the right unless it `chains`.
    uint8_t level = 0;
    /// `a | b | c` is one node.
    bool chains = false;
    /// It ends a type, unless it stands within brackets or its `partner` waits for it.
    bool bracketed = false;
    std::string_view partner;
    /// It ends a type unless it follows a parenthesis: in `(): T => body` the arrow is a value's.
    bool after_parameters = false;
  };

  std::vector<Operator> infix;
  std::vector<Operator> prefix;
  /// Openers and their closers.
  std::vector<std::pair<std::string_view, std::string_view>> brackets;
  /// The openers that, after a type on the same line, give it arguments.
  std::vector<std::string_view> applying;
  /// Between the parts of a qualified name.
  std::string_view qualifier;
  /// Between a label and its type, within brackets.
  std::string_view labelling;
  /// `T?`, where the mark touches the type.
  bool optionals = false;
  /// The level at which two types side by side are an application, or 0.
  uint8_t juxtaposition = 0;
  /// The level of any other mark between two types, or 0.
  uint8_t any_operator = 0;
  bool marks_as_types = false;
};

/// Adds the longest type at the start of `words` to `records`, and returns how many words it has
/// passed. If they are no whole type, it adds nothing.
size_t read_type(std::span<const Lexeme> words, const Dialect& dialect, TypeKinds& kinds,
                 TypeRecords& records);

}  // namespace locbench
