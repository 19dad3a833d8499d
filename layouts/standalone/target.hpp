// What these headers take from the compiler beyond standard C++17, and the namespace that keeps the
// code for one processor apart from that for another.
//
// Copyright (c) 2026 The locbench authors. SPDX-License-Identifier: MIT
#pragma once

#include <memory>
#include <vector>

// Define LOCBENCH_STANDARD_CXX to get with GCC or Clang what any other compiler gets.
#if defined(__GNUC__) && !defined(LOCBENCH_STANDARD_CXX)
#define LOCBENCH_GNU 1
#define LOCBENCH_EXPECT(condition, usual) __builtin_expect(condition, usual)
#define LOCBENCH_ATTRIBUTE(name) [[gnu::name]]
#define LOCBENCH_UNROLL_4 _Pragma("GCC unroll 4")
#else
#define LOCBENCH_GNU 0
#define LOCBENCH_EXPECT(condition, usual) (condition)
#define LOCBENCH_ATTRIBUTE(name)
#define LOCBENCH_UNROLL_4
#endif

// The linker keeps one copy of an inline function, which may be that of a file for a newer
// processor. So each target gets names of its own.
#define LOCBENCH_PASTE(vectors, bits) for_##vectors##bits
#define LOCBENCH_JOIN(vectors, bits) LOCBENCH_PASTE(vectors, bits)

#if defined(__AVX512VL__)
#define LOCBENCH_VECTORS avx512vl
#elif defined(__AVX512F__)
#define LOCBENCH_VECTORS avx512f
#elif defined(__AVX2__)
#define LOCBENCH_VECTORS avx2
#elif defined(__AVX__)
#define LOCBENCH_VECTORS avx
#elif defined(__SSE4_2__)
#define LOCBENCH_VECTORS sse42
#elif defined(__SSE4_1__)
#define LOCBENCH_VECTORS sse41
#elif defined(__SSSE3__)
#define LOCBENCH_VECTORS ssse3
#elif defined(__SSE3__)
#define LOCBENCH_VECTORS sse3
#elif defined(__ARM_FEATURE_SVE2)
#define LOCBENCH_VECTORS sve2
#elif defined(__ARM_FEATURE_SVE)
#define LOCBENCH_VECTORS sve
#else
#define LOCBENCH_VECTORS base
#endif

#if defined(__BMI2__)
#define LOCBENCH_BITS _bmi2
#elif defined(__BMI__)
#define LOCBENCH_BITS _bmi
#elif defined(__LZCNT__)
#define LOCBENCH_BITS _lzcnt
#elif defined(__POPCNT__)
#define LOCBENCH_BITS _popcnt
#else
#define LOCBENCH_BITS
#endif

#define LOCBENCH_TARGET LOCBENCH_JOIN(LOCBENCH_VECTORS, LOCBENCH_BITS)

namespace locbench::standalone {
inline namespace LOCBENCH_TARGET {

/// The standard allocator, under a name that gives the containers' functions to one target too.
template <class T>
struct Allocator : std::allocator<T> {
  template <class Other>
  struct rebind {                    // NOLINT(readability-identifier-naming)
    using other = Allocator<Other>;  // NOLINT(readability-identifier-naming)
  };
  Allocator() = default;
  template <class Other>
  Allocator(const Allocator<Other>& /*other*/) noexcept {}
};

template <class T>
using List = std::vector<T, Allocator<T>>;

}  // namespace LOCBENCH_TARGET
}  // namespace locbench::standalone
