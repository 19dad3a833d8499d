// A keystroke in a file: the last letter of a name is typed again. That moves all that follows it,
// and changes no token's kind and nothing in the tree's shape.
#pragma once

#include <optional>

#include "corpora/corpus.hpp"
#include "corpora/random.hpp"

namespace locbench {

/// In a random name. Empty if a few tries find none. With `lexed`, the file's tokens are our
/// lexer's, which must find the same token afterwards.
std::optional<TokenEdit> random_keystroke(const SourceFile& file, bool lexed, Random& random);

/// The keystroke at the end of a token that `random_keystroke` has chosen.
TokenEdit keystroke_in(const SourceFile& file, TokenId token);

/// The file's text and records after the keystroke.
SourceFile after_keystroke(const SourceFile& file, const TokenEdit& edit);

}  // namespace locbench
