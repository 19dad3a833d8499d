// Boxed numbers, late fields, dictionaries, and positions that are stored twice.
#pragma once

#include "harness/heap/findings.hpp"
#include "harness/heap/v8/snapshot.hpp"

namespace locbench {

std::vector<CheapWin> cheap_wins(const Snapshot& heap, const LocationFinder& finder);

}  // namespace locbench
