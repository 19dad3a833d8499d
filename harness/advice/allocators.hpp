// What a native allocator spends on a request.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "harness/results/intervals.hpp"

namespace locbench {

/// A chunk of glibc's heap: a header of 8 bytes, rounded up to 16, and 32 at least. What glibc
/// reports for one block depends on the holes that it was cut from, and so doesn't repeat.
constexpr int64_t glibc_footprint(uint64_t request) {
  return std::max<int64_t>(32, rounded_up(request + 8, 16));
}

/// Past 64 bytes, jemalloc has four size classes for each doubling.
constexpr int64_t jemalloc_footprint(uint64_t request) {
  return request <= 8 ? 8 : rounded_up(request, std::max<int64_t>(16, std::bit_ceil(request) / 8));
}

}  // namespace locbench
