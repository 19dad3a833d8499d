// The globs of `--exclude`, as they apply to the paths under one folder.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace locbench {

class Exclusions {
 public:
  using OnMatch = std::function<void(const std::string& glob)>;

  /// A glob may start with the path of `root`, which is empty where the paths are of no folder.
  Exclusions(const std::vector<std::string>& globs, const std::filesystem::path& root,
             OnMatch on_match);

  /// Whether a glob matches the path, a folder on it, or the base name of either.
  bool matches(const std::filesystem::path& relative) const;

 private:
  struct Glob {
    std::string given;
    /// For fnmatch: against a whole relative path, and against a base name.
    std::vector<std::string> for_paths;
    std::vector<std::string> for_names;
  };

  std::vector<Glob> globs_;
  OnMatch on_match_;
};

}  // namespace locbench
