// Memory that a small change to the program would free, with the layout of locations left as it is.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "harness/heap/location_scan.hpp"

namespace locbench {

struct CheapWin {
  /// Its subject in the results, such as `boxed-numbers`.
  std::string_view kind;
  std::string property;
  /// The class with the most of it.
  std::string owner;
  int64_t objects = 0;
  int64_t bytes = 0;
  /// A sentence each.
  std::string cause;
  std::string remedy;
};

/// The most bytes first. Two may count the same bytes.
std::vector<CheapWin> cheap_wins(const Heap& heap, const LocationFinder& finder);

}  // namespace locbench
