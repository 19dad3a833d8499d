// Layouts' shapes on a real runtime. scripts/locbench_probes builds them and gives raw figures.
#pragma once

#include <chrono>

#include "harness/advice/models.hpp"
#include "harness/measure/subjects/subject.hpp"
#include "harness/results/results.hpp"

namespace locbench {

struct ProbePlan {
  /// `none` is first.
  std::vector<const Subject*> layouts;
  uint32_t items = 0;
  uint32_t rounds = 0;
  bool timed = true;
  std::chrono::seconds time_limit{};
};

/// The corpus that the rows of shapes belong to.
inline constexpr std::string_view probe_corpus = "shapes";

/// Throws an InputError that names the package, if the runtime isn't installed.
std::string program_of(Runtime runtime);

std::vector<Row> probed_rows(Runtime runtime, const ProbePlan& plan);

}  // namespace locbench
