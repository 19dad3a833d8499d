// The files that a JavaScript layout is checked and measured on, with the oracle's answers.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "corpora/corpus.hpp"

namespace locbench {

/// A seeded sample of the corpus's files, with about `most_items` tokens and nodes at most. A file
/// that is larger by itself is cut short. Adds the sample's size to `items`.
nlohmann::json module_files(const Corpus& corpus, uint64_t most_items, uint64_t seed,
                            uint64_t& items);

/// Each has a `name` and its `files`.
nlohmann::json module_edge_cases();

}  // namespace locbench
