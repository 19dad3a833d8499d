// A span layout on the edge cases.
#pragma once

#include <string>

#include "harness/measure/oracles/edge_cases.hpp"

namespace locbench {

/// The layout's first wrong answer on one corpus of a case, or nothing. It is checked after a
/// build, a reparse and a keystroke, with no more at hand than `needs`.
std::string span_mismatch(const Subject& layout, const Corpus& corpus, HostSettings settings,
                          const Needs& needs, bool lossy);

}  // namespace locbench
