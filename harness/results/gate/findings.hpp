// What check and compare found, and its three forms.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace locbench::gate {

/// From the least grave.
enum class Outcome : uint8_t { passed, undecided, failed };

struct Finding {
  Outcome outcome = Outcome::passed;
  /// What leads its line, in capitals where it fails.
  std::string label;
  /// What was judged. It is the same from run to run.
  std::string title;
  std::string detail;
  /// Whether it gets a line of text and of Markdown. JUnit has every finding.
  bool listed = true;
};

struct Findings {
  std::string command;
  std::vector<std::string> notes;
  std::vector<Finding> all;
  std::string summary;

  size_t count(Outcome outcome) const;
};

std::string to_text(const Findings& findings);
std::string to_markdown(const Findings& findings);
std::string to_junit(const Findings& findings);

}  // namespace locbench::gate
