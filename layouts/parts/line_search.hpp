// Finding a line in a sorted table of line starts, in any unit.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace locbench {

/// The last entry that is at most `value`, or the first if there is none. The table is not empty.
///
/// It has no branch on the data, like Rust's `binary_search`: a mispredicted step would also throw
/// away the loads of the queries behind it.
template <class T, class IsAfter>
uint32_t last_not_after(std::span<const T> table, IsAfter is_after) {
  uint32_t found = 0;
  for (auto size = static_cast<uint32_t>(table.size()); size > 1;) {
    const uint32_t half = size / 2;
    found = is_after(table[found + half]) ? found : found + half;
    size -= half;
  }
  return found;
}

inline uint32_t search_line(std::span<const uint32_t> starts, uint32_t offset) {
  return last_not_after(starts, [offset](uint32_t start) { return start > offset; });
}

/// The same, trying the line `near` and the few around it first.
inline uint32_t search_line_near(std::span<const uint32_t> starts, uint32_t offset, uint32_t near) {
  constexpr uint32_t few = 8;
  const auto last = static_cast<uint32_t>(starts.size() - 1);
  if (offset >= starts[near]) {
    if (near == last || offset < starts[near + 1]) return near;
    if (last - near <= few || offset < starts[near + few]) {
      while (near < last && offset >= starts[near + 1]) ++near;
      return near;
    }
  } else if (const uint32_t floor = near - std::min(near, few); offset >= starts[floor]) {
    while (offset < starts[near]) --near;
    return near;
  }
  return search_line(starts, offset);
}

}  // namespace locbench
