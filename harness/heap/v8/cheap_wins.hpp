// Boxed numbers, late fields, dictionaries, and positions that are stored twice. Each function
// gives its worthwhile wins, and each win is one change to the program.
#pragma once

#include "harness/heap/findings.hpp"
#include "harness/heap/v8/object_slots.hpp"

namespace locbench {

std::vector<CheapWin> boxed_numbers(const Snapshot& heap);
std::vector<CheapWin> late_fields(const Snapshot& heap);
std::vector<CheapWin> dictionaries(const Snapshot& heap);
std::vector<CheapWin> repeated_positions(const Snapshot& heap, const LocationFinder& finder);
/// It needs the values of numbers.
std::vector<CheapWin> equal_positions(const Snapshot& heap, const LocationFinder& finder);

/// What one change frees, summed over the types that it concerns.
class WinSum {
 public:
  void add(const Type& type, int64_t objects, int64_t bytes);
  /// Without its words.
  CheapWin win(std::string_view kind, std::string property) const;

 private:
  const Type* commonest_ = nullptr;
  int64_t of_commonest_ = 0;
  int64_t objects_ = 0;
  int64_t bytes_ = 0;
};

/// A longer list of names is cut short.
constexpr size_t most_listed_names = 8;
std::string some_of(std::span<const std::string> names, std::string_view between = ", ");

/// How many numbers a location's array has. 0 if it has grown by `push`, and so has room to spare,
/// or if it is no array.
int64_t numbers_in(const Snapshot& heap, uint32_t array);

}  // namespace locbench
