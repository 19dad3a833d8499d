// Which tokens of a tape are names. A tape doesn't say.
#pragma once

#include <span>

#include "corpora/corpus.hpp"

namespace locbench {

/// Gives a symbol to each token that is spelled like a name, unless its kind is that of a keyword:
/// one that is always spelled the same, letter case aside.
void find_symbols(std::span<SourceFile> files);

}  // namespace locbench
