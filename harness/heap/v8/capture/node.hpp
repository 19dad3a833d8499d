// How a program on Node is known and started. The agent uses only the constants and `is_program`.
#pragma once

#include <string_view>

namespace locbench {

struct ManagedRuntime;

namespace node {

inline constexpr std::string_view name = "Node";
inline constexpr const char* script_variable = "LOCBENCH_NODE_SCRIPT";

/// The size of the young generation. The agent gets its turn after each collection, so a program
/// can't allocate more than this unseen.
inline constexpr unsigned young_megabytes = 1;

/// Such as `node`, `nodejs` and `node-20`.
inline bool is_program(std::string_view file) {
  return file == "nodejs" ||
         (file.starts_with("node") && file.find_first_not_of("0123456789.-", 4) == file.npos);
}

const ManagedRuntime& runtime();

}  // namespace node
}  // namespace locbench
