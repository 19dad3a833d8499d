// Seeded random numbers that are the same with every standard library, whose distributions are not.
#pragma once

#include <cstdint>
#include <random>

namespace locbench {

class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  /// From 0 up to but not including `bound`, which is not 0. The bias is below bound / 2^64.
  uint64_t below(uint64_t bound) { return engine_() % bound; }

 private:
  std::mt19937_64 engine_;
};

}  // namespace locbench
