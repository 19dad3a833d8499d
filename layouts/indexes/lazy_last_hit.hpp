// last-hit, with its table built at the first query, as in Clang, Roslyn and ruff. A file that no
// one asks about is never scanned for lines.
//
//   line | start 32 |        file | last line 32 |
#pragma once

#include "layouts/parts/searched_lines.hpp"

namespace locbench {

struct LazyLastHit : SearchedLines<true, true> {
  static constexpr About about{
      .name = "lazy last-hit",
      .summary = "last-hit, with the line starts found at the first query",
      .origin = "Clang, Roslyn, ruff",
      .limits = "A wide column takes time linear in its line. Queries write, so one thread asks",
      .needs = {.text = true},
  };
  using SearchedLines::SearchedLines;
};

}  // namespace locbench
