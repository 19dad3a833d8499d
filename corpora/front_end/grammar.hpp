// The tables that the parser runs on.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace locbench {

enum class NodeKind : uint8_t {
  file,
  name,
  literal,
  error,
  group,
  block,
  template_string,
  call,
  signature,
  index,
  generic,
  initializer,
  member,
  unary,
  binary,
  assignment,
  conditional,
  lambda,
  expression,
  statement,
  control,
  clause,
  declaration,
  directive,
};

/// What a kind of token is, where it is no operator and opens no construct.
enum class Role : uint8_t {
  none,
  trivia,
  end_of_text,
  name,
  literal,
  type,
  modifier,
  open,
  close,
  separator,
  terminator,
};

/// All that a kind of token can be to the parser. Its place decides among these.
struct Syntax {
  /// Binds tighter than any level of a description.
  static constexpr uint8_t tightest = 255;

  Role role = Role::none;
  /// Spelled like a name. If its role is `name` too, it is a soft keyword.
  bool word = false;
  /// A soft keyword that is a modifier where it is no name.
  bool soft_modifier = false;
  /// The first word of some Phrase.
  bool begins_phrase = false;
  /// A marker of some Construct.
  bool ends_heads = false;
  /// The token after it is a name, however it is spelled.
  bool quotes = false;
  bool directive = false;

  /// Precedence, from 1 for the loosest; 0 if it is no such operator.
  uint8_t prefix = 0;
  uint8_t infix = 0;
  /// The precedence of an infix operator that assigns where it comes first in a statement.
  uint8_t assignment = 0;
  NodeKind infix_node = NodeKind::binary;
  bool right_associative = false;
  bool postfix = false;
  bool member = false;
  /// The second operator of a conditional.
  bool otherwise = false;

  /// Which pair it belongs to, if it is a bracket.
  uint8_t bracket = 0;
  /// What an opening bracket makes of an operand before it.
  NodeKind applied = NodeKind::index;
  bool opens_block = false;
  bool opens_generics = false;
  bool within_generics = false;
  /// How many lists of generic arguments it can close.
  uint8_t closes_generics = 0;
};

/// Token kinds, or indexes of phrases. There are few.
struct IdSet {
  std::vector<uint16_t> ids;

  bool has(uint16_t id) const { return std::find(ids.begin(), ids.end(), id) != ids.end(); }
};

/// A statement's shape: keyword, head, body, then clauses.
struct Construct {
  enum class Head : uint8_t { expressions, brackets, none };
  enum class Body : uint8_t { none, block, statement, indented, closed };

  NodeKind node = NodeKind::statement;
  Head head = Head::expressions;
  Body body = Body::none;
  /// A closed body that begins on the line of its marker ends with that line instead.
  bool one_line = false;
  /// The token kinds that end the head.
  IdSet markers;
  /// Phrases.
  IdSet clauses;
  IdSet closers;
};

/// One or two tokens on a line that open or close a construct.
struct Phrase {
  static constexpr uint16_t none = 0xFFFF;

  uint16_t first = 0;
  uint16_t second = none;
  /// The construct that it opens, or `none` if it only closes.
  uint16_t construct = none;
};

/// What a line's end means.
enum class Lines : uint8_t { ignored, end_statements, indentation };

struct Grammar {
  /// By token kind.
  std::vector<Syntax> syntax;
  /// By token kind: the phrases that it begins, longest first.
  std::vector<IdSet> phrases_of;
  std::vector<Phrase> phrases;
  std::vector<Construct> constructs;
  /// Of a statement without a keyword.
  Construct plain{.node = NodeKind::declaration, .body = Construct::Body::block};
  /// Pairs of brackets. Pair 0 is the head and tail of a template string.
  uint32_t brackets = 1;
  Lines lines = Lines::ignored;
  /// Operands side by side are a call, as in ML. Otherwise they are a declaration, as in C.
  bool application = false;
};

}  // namespace locbench
