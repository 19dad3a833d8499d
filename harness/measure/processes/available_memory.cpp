#include "harness/measure/processes/available_memory.hpp"

#include <algorithm>
#include <fstream>
#include <optional>
#include <sstream>
#include <string>

#include <sys/resource.h>

namespace locbench {
namespace {

namespace fs = std::filesystem;

/// The number after `key` at the start of a line, or without a key the file's first.
std::optional<uint64_t> number_in(const fs::path& path, const std::string& key = "") {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    uint64_t number = 0;
    if (line.starts_with(key) && std::istringstream(line.substr(key.size())) >> number)
      return number;
  }
  return std::nullopt;
}

uint64_t left_of(uint64_t limit, uint64_t used) { return limit - std::min(limit, used); }

/// The files of one version of control groups.
struct GroupFiles {
  const char* folder;
  const char* limit;
  const char* usage;
  /// Keys of memory.stat: cached files, which the kernel drops when it needs their room.
  const char* active_cache;
  const char* inactive_cache;
};

uint64_t left_in_groups(const fs::path& root, const GroupFiles& files, fs::path group) {
  uint64_t least = UINT64_MAX;
  // In a container the group's own folder may be the top one.
  for (;; group = group.parent_path()) {
    const fs::path folder = root / files.folder / group.relative_path();
    if (const auto limit = number_in(folder / files.limit)) {
      const uint64_t cache = number_in(folder / "memory.stat", files.active_cache).value_or(0) +
                             number_in(folder / "memory.stat", files.inactive_cache).value_or(0);
      least = std::min(
          least, left_of(*limit, left_of(number_in(folder / files.usage).value_or(0), cache)));
    }
    if (!group.has_relative_path()) return least;
  }
}

}  // namespace

uint64_t available_memory(const fs::path& root) {
  constexpr GroupFiles version_1{"sys/fs/cgroup/memory", "memory.limit_in_bytes",
                                 "memory.usage_in_bytes", "total_active_file ",
                                 "total_inactive_file "};
  constexpr GroupFiles version_2{"sys/fs/cgroup", "memory.max", "memory.current", "active_file ",
                                 "inactive_file "};
  uint64_t least =
      number_in(root / "proc/meminfo", "MemAvailable:").value_or(UINT64_MAX / 1024) * 1024;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, group; std::getline(groups, number, ':') &&
                                               std::getline(groups, controllers, ':') &&
                                               std::getline(groups, group);) {
    if (controllers.empty() || controllers.find("memory") != std::string::npos) {
      least =
          std::min(least, left_in_groups(root, controllers.empty() ? version_2 : version_1, group));
    }
  }
  for (const auto& [resource, usage] :
       {std::pair{RLIMIT_AS, "VmSize:"}, {RLIMIT_DATA, "VmData:"}}) {
    rlimit limit{};
    getrlimit(resource, &limit);
    least = std::min(
        least,
        left_of(limit.rlim_cur, 1024 * number_in(root / "proc/self/status", usage).value_or(0)));
  }
  return least;
}

uint64_t out_of_memory_kills() { return number_in("/proc/vmstat", "oom_kill ").value_or(0); }

OutOfMemory::OutOfMemory()
    : std::runtime_error(
          "out of memory, which is no layout's fault; measure a smaller corpus or fewer --layouts, "
          "or allow more memory") {}

}  // namespace locbench
