// From the items of one file, as a real parser gave them, to the records that layouts/records.hpp
// promises. docs/corpora.md has the rules.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "corpora/corpus.hpp"
#include "corpora/tape/changes.hpp"

namespace locbench {

struct DraftNode {
  /// Nothing for a synthetic node.
  std::optional<Span> span;
  uint16_t kind = 0;
  /// A place in `Draft::nodes`. Following parents leads to a root.
  std::optional<uint32_t> parent;
  /// Orders siblings that stand at one place.
  uint64_t id = 0;
  /// Its part of `Draft::named`.
  uint32_t first_named = 0;
  uint32_t named = 0;
  bool type = false;
};

/// Spans lie in the text, on characters' boundaries, and may be in any order.
struct Draft {
  std::vector<TokenRecord> tokens;
  std::vector<DraftNode> nodes;
  /// Without their tokens. An absent one has an empty span.
  std::vector<NamedChild> named;
  /// Of the tokens that are a whole type.
  std::vector<Span> type_spans;
  /// For a root or a token that has to be added.
  uint16_t root_kind = 0;
};

/// For a tape without tokens. A node's span is that of its tokens, so this adds the fewest that let
/// every node and named child keep its own.
void add_tokens_at_boundaries(Draft& draft, TapeChanges& changes);

/// Fills in the file's tokens, nodes, named children and types.
void normalise(Draft draft, SourceFile& file, TapeChanges& changes);

/// Gives a symbol to each token that is spelled like a name, unless its kind is that of a keyword:
/// one that is always spelled the same, letter case aside.
void find_symbols(std::span<SourceFile> files);

}  // namespace locbench
