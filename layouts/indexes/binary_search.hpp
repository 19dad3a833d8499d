// binary-search: a sorted table of line starts, as in TypeScript, ruff and Carbon.
//
//   line | start 32 |
//
// A column is a subtraction in an ASCII file, or in UTF-8. Otherwise the line is decoded again from
// its start, 64 bytes at a time.
#pragma once

#include "layouts/parts/searched_lines.hpp"

namespace locbench {

struct BinarySearch : SearchedLines<false> {
  static constexpr About about{
      .name = "binary-search",
      .summary = "Search 32-bit line starts; decode the line's prefix again for a wide column",
      .origin = "TypeScript, ruff, Carbon",
      .limits = "A wide column takes time linear in its line",
      .needs = {.text = true},
  };
  using SearchedLines::SearchedLines;
};

}  // namespace locbench
