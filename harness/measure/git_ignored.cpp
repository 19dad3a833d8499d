#include "harness/measure/git_ignored.hpp"

#include <sstream>

#include "harness/measure/processes/tool.hpp"

namespace locbench {
namespace {

namespace fs = std::filesystem;

bool is_in_a_checkout(const fs::path& folder) {
  std::error_code error;
  for (fs::path above = fs::canonical(folder, error); !error; above = above.parent_path()) {
    if (above.filename() == ".git") return false;
    if (fs::exists(above / ".git", error)) return true;
    if (!above.has_relative_path()) break;
  }
  return false;
}

/// `check-ignore` says no by failing.
std::string git(const fs::path& folder, const Command& arguments, bool may_fail = false) {
  constexpr std::string_view need = "finding the files that git ignores";
  // In a hook, git's variables would name another checkout. A file monitor is a program to run.
  Command command{find_tool("env", need, "coreutils"), "-uGIT_DIR", "-uGIT_WORK_TREE",
                  "-uGIT_INDEX_FILE", find_tool("git", need, "git")};
  command.insert(command.end(), {"-c", "core.fsmonitor=false", "-C", folder});
  command.insert(command.end(), arguments.begin(), arguments.end());
  const MemoryFile output;
  try {
    run_tool(command, std::chrono::minutes(5), output);
  } catch (const ChildLost&) {
    if (!may_fail) throw;
  }
  return output.content();
}

}  // namespace

std::vector<fs::path> ignored_by_git(const fs::path& folder) {
  if (!is_in_a_checkout(folder)) return {};
  // `ls-files` fails in a folder below an ignored one.
  if (!git(folder, {"check-ignore", "."}, true).empty()) return {};
  std::istringstream entries(git(
      folder, {"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"}));
  std::vector<fs::path> ignored;
  for (std::string entry; std::getline(entries, entry, '\0');) {
    if (entry == "./") return {};
    if (entry.ends_with('/')) entry.pop_back();
    ignored.emplace_back(entry);
  }
  return ignored;
}

}  // namespace locbench
