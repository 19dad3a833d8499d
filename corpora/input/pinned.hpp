// The corpora that `make corpora` fetches, by package, version and checksum. pins.json lists them.
#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace locbench {

struct PinnedCorpus {
  std::string name;
  /// With each package's version and licence.
  std::string summary;
  /// Its entry in pins.json, of which the cache keeps a copy.
  std::string pin;
};

/// As scripts/fetch_corpora.py finds it.
std::filesystem::path cache_folder();

std::span<const PinnedCorpus> pinned_corpora();

bool is_fetched(const PinnedCorpus& corpus);

/// Its files in the cache. Throws InputError unless they were fetched by this very pin.
std::filesystem::path fetched_folder(const PinnedCorpus& corpus);

}  // namespace locbench
