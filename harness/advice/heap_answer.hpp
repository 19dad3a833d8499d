// The answer for a real heap, in words. Names and commands stand in backquotes.
#pragma once

#include "harness/advice/choice.hpp"

namespace locbench {

struct HeapAnswer {
  struct Step {
    std::string change;
    std::string you_must;
    int64_t saved_bytes = 0;
    /// For people: the bytes, and their share of the heap.
    std::string saves;
    std::string share;
  };

  std::string lead;
  /// Paragraphs before the steps, and after them.
  std::vector<std::string> findings;
  /// The largest saving first.
  std::vector<Step> steps;
  std::vector<std::string> notes;
};

/// Of what `whole_heap_case` gives. Without a case, the heap has no locations for a layout to
/// store.
HeapAnswer heap_answer(const View& heap, const Case* asked);

/// For a terminal, in at most 30 lines.
std::string to_text(HeapAnswer answer);

}  // namespace locbench
