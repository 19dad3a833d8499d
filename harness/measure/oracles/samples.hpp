// Seeded input for the edge cases: texts that reach every edge, and trees as untidy as real
// parsers make them.
#pragma once

#include <string>

#include "corpora/corpus.hpp"
#include "corpora/random.hpp"

namespace locbench {

/// JavaScript of a kind, with wide characters, every line end, templates and long tokens.
std::string sample_text(Random& random);

/// The file with synthetic and empty tokens and nodes mixed in.
SourceFile made_untidy(SourceFile file, Random& random);

}  // namespace locbench
