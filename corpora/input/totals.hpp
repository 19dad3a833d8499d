// What results say of a whole corpus.
#pragma once

#include "corpora/corpus.hpp"

namespace locbench {

/// Sets the counts of bytes, lines, tokens and nodes, and the digest.
void add_totals(Corpus& corpus);

}  // namespace locbench
