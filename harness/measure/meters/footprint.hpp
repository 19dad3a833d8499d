// What an allocator really spends on a request.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace locbench {

/// A chunk of glibc's heap: a header of 8 bytes, rounded up to 16, and 32 at least. What glibc
/// reports for one block depends on the holes that it was cut from, and so doesn't repeat.
constexpr uint64_t glibc_footprint(uint64_t request) {
  return std::max<uint64_t>(32, (request + 8 + 15) / 16 * 16);
}

/// The smallest of the ascending classes that holds the request, or 0 if none does.
inline uint64_t class_footprint(std::span<const uint64_t> classes, uint64_t request) {
  const auto found = std::ranges::lower_bound(classes, request);
  return found != classes.end() ? *found : 0;
}

/// Asks the real jemalloc for its size classes, in a child of this program that has it preloaded
/// and is given the one argument `size_classes_argument`. Empty if jemalloc isn't installed.
std::vector<uint64_t> jemalloc_size_classes();

inline constexpr std::string_view size_classes_argument = "--print-jemalloc-size-classes";

/// That child's `main`.
int print_jemalloc_size_classes();

}  // namespace locbench
