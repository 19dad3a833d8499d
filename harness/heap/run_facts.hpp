// What locbench adds to a snapshot or a dump about the run that it took it from.
#pragma once

#include <optional>
#include <string>

#include "harness/heap/source_text.hpp"

namespace locbench {

struct RunFacts {
  /// What is missing or of the wrong type stays unknown.
  static RunFacts from_json(std::string_view text);

  /// `peak`, `exit`, `request`, or `return` for a moment that is below the peak.
  std::string moment;
  int64_t exit_status = 0;
  /// Only if the heap is a worker's.
  std::string thread;
  /// A sentence for the answer.
  std::string warning;
  /// `sample` if the heap may be well below its peak, or `threads` if it is one of several.
  std::string partial;
  /// What the program read as its input.
  std::optional<TextCounts> text;
};

}  // namespace locbench
