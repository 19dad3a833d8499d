// What `/` and `<` mean where the token before them doesn't tell. These read the text around the
// character, and so need nothing of the lexer's state. Each reads at most 1 KiB in each direction.
#pragma once

#include <string_view>

#include "corpora/front_end/lexicon.hpp"

namespace locbench {

/// Whether the token that ends `before` takes no operand here, although its kind usually does: as
/// in `a.default / 2`, `a! / 2` and `function <T>(`.
bool takes_no_operand(const Lexicon& lexicon, std::string_view before);

/// Whether the slash that starts `rest` opens a regex although an operand is before it: after a
/// block, after or within the condition of one of the lexicon's `condition_keywords`, or on a new
/// line.
bool regex_follows_operand(const Lexicon& lexicon, std::string_view before, std::string_view rest);

/// Whether the `<` that starts `rest`, where an operand may start, opens JSX and not type
/// parameters.
bool opens_markup(const Lexicon& lexicon, std::string_view rest);

}  // namespace locbench
