// The corpora that have a name, and need no network.
#pragma once

#include <span>
#include <string_view>

namespace locbench {

struct CatalogueEntry {
  std::string_view name;
  std::string_view summary;
  /// Measured when no corpus is named.
  bool is_default;
};

std::span<const CatalogueEntry> catalogue();

}  // namespace locbench
