// From a tape's path to a corpus. Every failure is an InputError.
#pragma once

#include <filesystem>

#include "corpora/input/load.hpp"

namespace locbench {

/// It doesn't open the file, which would end a pipe's writer.
void check_tape(const std::filesystem::path& path);

Corpus load_tape(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace locbench
