// What a run is to measure, and how.
#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <string_view>
#include <vector>

#include "harness/contenders/registry.hpp"

namespace locbench {

inline constexpr std::array<std::string_view, 3> encoding_names{"utf-8", "utf-16", "utf-32"};

enum class Scenario : uint8_t { compile, sourcemap, editor };
inline constexpr std::array<std::string_view, 3> scenario_names{"compile", "sourcemap", "editor"};

struct RunPlan {
  /// Of all studies, each in the order of its tables.
  std::vector<const Entry*> contenders;
  std::vector<Scenario> scenarios;
  HostSettings settings;
  bool heap = true;
  bool time = true;
  uint64_t seed = 1;
  /// 0 fits the number to the time that a round takes.
  uint32_t rounds = 0;
  /// How long a worker may stay silent before it counts as hung.
  std::chrono::seconds time_limit{600};
  /// Empty where jemalloc isn't installed.
  std::vector<uint64_t> jemalloc_classes;
  /// Told what is about to be done, and the share of one corpus's work that lies behind.
  std::function<void(std::string_view, double)> progress = [](std::string_view, double) {};
};

}  // namespace locbench
