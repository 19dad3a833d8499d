// The timed loops over the standalone headers, as each of two builds compiles them.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "corpora/corpus.hpp"

namespace locbench {

struct Workload {
  std::string_view name;
  /// Of one run: queries, edits, builds or items.
  uint64_t operations;
  /// Gives a checksum. Both builds must give the same for the same seed.
  std::function<uint64_t()> run;
  /// Draws the next run's queries, off the clock.
  std::function<void(uint64_t seed)> prepare;
};

/// With the harness's flags, and so with AVX2 where the machine has it.
std::vector<Workload> tuned_workloads(const Corpus& corpus);
/// With plain -O2.
std::vector<Workload> plain_workloads(const Corpus& corpus);

}  // namespace locbench
