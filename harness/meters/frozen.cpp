#include "harness/meters/frozen.hpp"

#include <benchmark/benchmark.h>

#include "harness/meters/stopwatch.hpp"

namespace locbench {
namespace {

constexpr uint32_t lines = 4096;
constexpr uint32_t line_width = 32;
constexpr uint32_t searches = 16384;

/// Independent searches of a line table, without a branch to mispredict.
[[gnu::noinline]] void search(const uint32_t* starts) {
  uint32_t state = 1;
  for (uint32_t i = 0; i < searches; ++i) {
    state = state * 1664525 + 1013904223;
    const uint32_t offset = (state >> 8) % (lines * line_width);
    uint32_t line = 0;
    for (uint32_t step = lines / 2; step > 0; step /= 2) {
      line += step & -static_cast<uint32_t>(starts[line + step] <= offset);
    }
    benchmark::DoNotOptimize(line);
  }
}

}  // namespace

FrozenWorkload::FrozenWorkload() : starts_(lines) {
  for (uint32_t line = 0; line < lines; ++line) starts_[line] = line * line_width;
}

double FrozenWorkload::time() const {
  search(starts_.data());
  return cpu_nanoseconds([&] { search(starts_.data()); }) / searches;
}

}  // namespace locbench
