// A design rule. docs/ci.md describes the file.
#pragma once

#include <optional>
#include <string>

#include "harness/results/gate/bounds.hpp"

namespace locbench::gate {

struct Rule {
  std::string file;
  /// Such as `rules[2]`.
  std::string place;
  std::string name;
  std::string subject;
  std::string metric;
  std::optional<std::string> relative_to;
  std::optional<std::string> study;
  std::optional<std::string> corpus;
  std::optional<std::string> runtime;
  Variant variant;
  Bounds bounds;
};

}  // namespace locbench::gate
