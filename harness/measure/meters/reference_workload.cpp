#include "harness/measure/meters/reference_workload.hpp"

#include <cmath>
#include <functional>
#include <numeric>

#include <benchmark/benchmark.h>

#include "harness/measure/meters/stopwatch.hpp"

namespace locbench {
namespace {

constexpr uint32_t lines = 4096;
constexpr uint32_t line_width = 32;
constexpr uint32_t searches = 196608;

constexpr uint32_t cells = 3 << 18;
constexpr uint32_t warming_reads = 131072;
constexpr uint32_t scattered_reads = 32768;
constexpr uint32_t chained_reads = 4096;

uint32_t next(uint32_t state) { return state * 1664525 + 1013904223; }

/// Independent searches of a line table, without a branch to mispredict.
[[gnu::noinline]] void search(const uint32_t* starts) {
  uint32_t state = 1;
  for (uint32_t i = 0; i < searches; ++i) {
    state = next(state);
    const uint32_t offset = (state >> 8) % (lines * line_width);
    uint32_t line = 0;
    for (uint32_t step = lines / 2; step > 0; step /= 2) {
      line += step & -static_cast<uint32_t>(starts[line + step] <= offset);
    }
    benchmark::DoNotOptimize(line);
  }
}

}  // namespace

ReferenceWorkload::ReferenceWorkload() : starts_(lines), cells_(cells) {
  for (uint32_t line = 0; line < lines; ++line) starts_[line] = line * line_width;
  std::iota(cells_.begin(), cells_.end(), 0);
}

template <bool Chained>
[[gnu::noinline]] void ReferenceWorkload::read(uint32_t count) {
  uint32_t state = state_;
  uint32_t last = 0;
  uint32_t sum = 0;
  for (uint32_t i = 0; i < count; ++i) {
    state = next(state);
    // No cell has its top bit set, which the compiler can't know.
    last = cells_[((uint64_t{state} * cells) >> 32) + (Chained ? last >> 31 : 0)];
    sum += last;
  }
  benchmark::DoNotOptimize(sum);
  state_ = state;
}

ReferenceWorkload::Pace ReferenceWorkload::time() {
  const auto chase = [&] {
    return cpu_nanoseconds([&] { read<true>(chained_reads); }) / chained_reads;
  };
  read<false>(warming_reads);
  const double scattered = cpu_nanoseconds([&] { read<false>(scattered_reads); }) / scattered_reads;
  const double chased = chase();
  const double searched = cpu_nanoseconds([&] { search(starts_.data()); }) / searches;
  return {searched, scattered, chased, chase()};
}

double mean_time(const ReferenceWorkload::Pace& pace) {
  return std::pow(std::reduce(pace.begin(), pace.end(), 1.0, std::multiplies<>()),
                  1.0 / pace.size());
}

}  // namespace locbench
