// Where the results are not quite of the compiler that was described.
#pragma once

#include "harness/advice/choice.hpp"

namespace locbench {

/// Sentences, with names and commands in backquotes.
std::vector<std::string> cautions(const Choice& choice);

}  // namespace locbench
