// What there is, for a message about a name that there isn't.
#pragma once

#include <set>
#include <string>

namespace locbench::gate {

/// With commas, and cut short where it would drown the message.
inline std::string listed(const std::set<std::string>& names) {
  constexpr size_t most = 80;
  std::string text;
  size_t count = 0;
  for (const std::string& name : names) {
    if (count == most) return text + " and " + std::to_string(names.size() - most) + " more";
    text += (count++ == 0 ? "" : ", ") + name;
  }
  return names.empty() ? "nothing" : text;
}

}  // namespace locbench::gate
