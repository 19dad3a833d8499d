// The rows by owner of one heap, as a tree that says each thing once.
#pragma once

#include <span>

#include "harness/results/row.hpp"

namespace locbench {

struct OwnerLine {
  int depth = 0;
  std::string label;
  int64_t bytes = 0;
  /// 0 in results that don't say.
  int64_t location_bytes = 0;
};

/// In preorder, the largest first. Siblings that differ only in an index are one line, and so is a
/// chain of owners that each hold nearly all of the one above.
std::vector<OwnerLine> owner_tree(std::span<const Row> rows, const std::string& heap);

}  // namespace locbench
