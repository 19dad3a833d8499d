// What a compiler's whole tree would take with a layout. docs/advice.md gives the sums.
#pragma once

#include <cmath>

#include "harness/advice/view.hpp"

namespace locbench {

struct Price {
  /// A node, and a token if those are kept, with its location and padding.
  std::map<std::string, double> item_bytes;
  double items = 0;
  /// Side tables, and the objects that items own.
  double outside = 0;
  /// The line tables for getting back the offsets that the present layout has and this one lacks.
  double recovery = 0;
  double text = 0;
  double copies = 0;

  int64_t total() const { return std::llround(items + outside + recovery + text + copies); }
};

/// Nothing where the results have no bytes for the layout on the compiler's runtime.
std::optional<Price> price_of(const View& view, const MeasuredLayout& layout,
                              const CompilerDescription& compiler);

}  // namespace locbench
