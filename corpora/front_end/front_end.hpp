// Text in, tokens and a tree out.
#pragma once

#include <string>

#include "corpora/corpus.hpp"
#include "corpora/front_end/language.hpp"

namespace locbench {

/// Lexes and parses valid UTF-8 into exactly sized vectors. The language outlives the result.
SourceFile parse_file(Uri uri, std::string text, const Language& language);

}  // namespace locbench
