// Files are written whole or not at all.
#pragma once

#include <filesystem>
#include <string_view>

namespace locbench {

/// Throws InputError if the file plainly can't be written, so that no run is made in vain.
void check_writable(const std::filesystem::path& path);

/// The same for a folder, which need not exist yet.
void check_folder_writable(const std::filesystem::path& folder);

/// Writes beside the file and renames. After a failure, an earlier file is as it was.
void write_whole(const std::filesystem::path& path, std::string_view content);

}  // namespace locbench
