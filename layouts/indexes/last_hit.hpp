// last-hit: line starts and the line of the last answer, as in BrighterScript's proposal, Clang,
// Roslyn and oxc.
//
//   line | start 32 |        file | last line 32 |
//
// That line and the few around it are tried before the binary search.
#pragma once

#include "layouts/parts/searched_lines.hpp"

namespace locbench {

struct LastHitIndex : SearchedLines<true> {
  static constexpr About about{
      .name = "last-hit",
      .summary = "Try the last answer's line and the next few, then search the line starts",
      .origin = "BrighterScript's proposal, Clang, Roslyn, oxc",
      .limits = "A wide column takes time linear in its line. Queries write, so one thread asks",
      .needs = {.text = true},
  };
  using SearchedLines::SearchedLines;
};

}  // namespace locbench
