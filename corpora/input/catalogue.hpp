// The corpora that have a name.
#pragma once

#include <string_view>
#include <vector>

namespace locbench {

struct CatalogueEntry {
  std::string_view name;
  std::string_view summary;
  /// Measured when no corpus is named.
  bool is_default;
};

std::vector<CatalogueEntry> catalogue();

/// For the `types` study: TypeScript's declarations if they are fetched, else generated ones.
std::string_view default_types_corpus();

}  // namespace locbench
