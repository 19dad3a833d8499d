// A design rule. docs/ci.md describes the file.
#pragma once

#include <optional>
#include <string>
#include <vector>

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

/// Refuses keys that it doesn't know, since a misspelt one would loosen a rule in silence. Throws
/// InputError with the file, the place and the cause.
std::vector<Rule> read_rules(std::string_view text, const std::string& file);

}  // namespace locbench::gate
