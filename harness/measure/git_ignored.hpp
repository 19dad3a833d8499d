// What git ignores. Git itself is asked, so that its own rules hold: nested .gitignore files,
// info/exclude, the user's global file, and that a tracked file is never ignored.
#pragma once

#include <filesystem>
#include <vector>

namespace locbench {

/// Relative to the folder. It is empty outside a checkout, and for a folder that is ignored as a
/// whole, since the user named that one. Throws InputError or ChildLost if git can't tell.
std::vector<std::filesystem::path> ignored_by_git(const std::filesystem::path& folder);

}  // namespace locbench
