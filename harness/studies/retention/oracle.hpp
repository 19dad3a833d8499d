// The right answer to each request, worked out with no cache, no layout and no dependencies.
#pragma once

#include "harness/measure/subjects/query.hpp"
#include "harness/studies/retention/script.hpp"

namespace locbench {

/// An answer is a sum of these, one for each location in it.
inline uint64_t fold(const Location& location, Declaration declaration) {
  return fold(location) * 0x9E3779B97F4A7C15 + declaration.key() + 1;
}

/// What each name of a file means.
std::vector<Declaration> resolved_naively(const Project& project, uint32_t file);

/// One for each step. A request without a position answers 0.
std::vector<uint64_t> right_answers(const Project& project, std::span<const Step> steps,
                                    Encoding encoding);

}  // namespace locbench
