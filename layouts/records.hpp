// What a front end tells a layout while it builds one file: the source, then every token in order,
// then every node in post-order. The root comes last. The built-in layouts also take nodes in any
// other order, except for those that read a node's children, which refuse them.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "layouts/position.hpp"

namespace locbench {

/// Ordinals: places in a file's array of tokens, and in its array of nodes.
enum class TokenId : uint32_t {};
enum class NodeId : uint32_t {};

/// The front end defines this. A layout only hands it back to the lexer.
struct Language;

struct Source {
  const Uri* uri = nullptr;
  /// Valid UTF-8. It outlives the build only for a layout that declares `needs.text`.
  std::string_view text;
  Encoding encoding = Encoding::utf16;
  const Language* language = nullptr;
  /// False where the host drops its tokens after parsing, and only nodes will be asked about.
  bool keeps_tokens = true;
};

/// What a lexer needs in order to restart at a token. It is below 14 except in nested templates and
/// in JSX.
using LexerState = uint64_t;

/// Tokens are disjoint, and never begin or end inside a character or a CRLF.
struct TokenRecord {
  Span span;
  uint16_t kind = 0;
  /// Has no location. Its span is empty and stands at the end of the token before.
  bool synthetic : 1 = false;
  /// Re-lexed alone, from state 0, it may end elsewhere: a regex, the rest of a template, or JSX.
  bool contextual : 1 = false;
  /// No token but trivia stands before it on its logical line.
  bool starts_line : 1 = false;
  /// A hash of a name's spelling, else 0.
  uint32_t symbol = 0;
  LexerState state = 0;
};

/// Consecutive tokens, from `first` up to but not including `end`.
struct TokenSpan {
  TokenId first{};
  TokenId end{};

  constexpr uint32_t size() const { return raw(end) - raw(first); }
  constexpr bool empty() const { return first == end; }
  constexpr TokenId last() const { return TokenId{raw(end) - 1}; }
  bool operator==(const TokenSpan&) const = default;
};

/// An interned name of a node's part, such as its keyword or its body.
enum class ChildName : uint16_t {};

/// A named range inside a node. An optional one that is absent has no tokens.
struct NamedChild {
  ChildName name{};
  bool required = false;
  TokenSpan tokens;
  Span span;

  constexpr bool present() const { return !tokens.empty(); }
};

/// A node holds its children, and siblings are disjoint. Its span runs from its first token's start
/// to its last token's end, and neither of those is synthetic. A node without tokens is empty.
struct NodeRecord {
  Span span;
  TokenSpan tokens;
  /// The nodes below it, which are the ones recorded just before it.
  uint32_t descendants = 0;
  uint16_t kind = 0;
  /// Has no location. Its span and tokens only keep its place in the tree.
  bool synthetic = false;
  std::span<const NamedChild> named;
};

/// A keystroke that makes one token longer, and changes neither its kind nor the tree's shape.
struct TokenEdit {
  TokenId token{};
  /// Where the token ended. Every offset from here on grows by `growth`.
  Offset end{};
  uint32_t growth = 0;
};

/// Thrown by a layout that can't hold the input. The run reports it and goes on.
struct LimitReached : std::length_error {
  using std::length_error::length_error;
};

/// Throws LimitReached. In a build without exceptions, it prints the reason and aborts.
[[noreturn]] inline void refuse_input(const std::string& reason) {
#if defined(__cpp_exceptions)
  throw LimitReached(reason);
#else
  std::fprintf(stderr, "locbench: %s\n", reason.c_str());
  std::abort();
#endif
}

}  // namespace locbench
