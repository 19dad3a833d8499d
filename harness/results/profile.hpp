// The shape of a corpus, which is why a layout wins on it.
#pragma once

#include <cstdint>
#include <vector>

#include "corpora/corpus.hpp"

namespace locbench {

/// The last entry of each histogram also counts all beyond it.
struct Profile {
  using Histogram = std::vector<uint64_t>;

  /// Lines by the tokens that start on them, in Vox's 64 buckets.
  Histogram tokens_per_line = Histogram(64);
  /// Items by the bits of their width in bytes: 0, 1, 2 to 3, 4 to 7, and so on.
  Histogram token_widths = Histogram(18);
  Histogram node_widths = Histogram(18);
  /// Nodes by their depth, which is 0 at the root, and by their children.
  Histogram depths = Histogram(64);
  Histogram children = Histogram(17);
  uint64_t deepest = 0;
  uint64_t non_ascii_bytes = 0;
  /// In bytes, without its end.
  uint64_t longest_line = 0;
};

Profile profile_of(const Corpus& corpus);

}  // namespace locbench
