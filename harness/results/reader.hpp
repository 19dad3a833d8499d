// Results from their files. Each function throws InputError with the file, the place and the cause.
#pragma once

#include "corpora/json/field.hpp"
#include "harness/results/results.hpp"

namespace locbench {

/// `list` is the key that tells this kind of file from another.
void check_schema(const Field& root, std::string_view kind, std::string_view list);

Variant read_variant(const Field& field);

/// Of any release. It passes over keys that it doesn't know, which a later locbench or another tool
/// may add.
Results read_results(std::string_view text, const std::string& file);

/// Side by side, each still a run of its own. A corpus keeps its name unless another text has taken
/// it, and a file counts once. `texts` gets the JSON of each.
std::vector<Results> read_runs(std::span<const std::string> paths, std::vector<std::string>& texts);

}  // namespace locbench
