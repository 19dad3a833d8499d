// Files that tools write under the extension of a language.
#pragma once

#include <filesystem>
#include <string_view>

namespace locbench {

/// Why the file is not source, in the words of a count of files that were passed over, or nothing.
std::string_view not_source(const std::filesystem::path& path);

}  // namespace locbench
