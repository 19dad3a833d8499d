#include "harness/heap/types.hpp"

#include <algorithm>
#include <cctype>

namespace locbench {
namespace {

/// By how much the character at `at` changes the depth of brackets.
int depth_step(std::string_view text, size_t at) {
  if (text[at] == '>' && at > 0 && text[at - 1] == '-') return 0;
  return std::string_view("<({").find(text[at]) != text.npos   ? 1
         : std::string_view(">)}").find(text[at]) != text.npos ? -1
                                                               : 0;
}

/// Whether a dot stands there in a package such as `org.jsoup`, or before its class. The type of an
/// unnamed union, such as `node.as`, has no capital after its dot.
bool ends_package(std::string_view name, size_t at) {
  const auto is_in_package = [](unsigned char letter) {
    return std::islower(letter) != 0 || std::isdigit(letter) != 0 || letter == '_' || letter == '.';
  };
  if (name[at] != '.') return false;
  const auto* next = std::find_if_not(name.begin() + at, name.end(), is_in_package);
  return next != name.end() && next[-1] == '.' &&
         std::isupper(static_cast<unsigned char>(*next)) != 0;
}

bool ends_with_name(std::string_view whole, std::string_view name) {
  if (!whole.ends_with(name)) return false;
  whole.remove_suffix(name.size());
  return whole.empty() || whole.ends_with("::") || whole.ends_with('.') || whole.ends_with('$');
}

std::string without_spaces(std::string_view name) {
  std::string dense(name);
  std::erase(dense, ' ');
  return dense;
}

}  // namespace

std::string_view base_name(std::string_view name) {
  size_t start = 0;
  int depth = 0;
  for (size_t at = 0; at < name.size(); ++at) {
    depth += depth_step(name, at);
    if (depth == 0 && (name[at] == ':' || ends_package(name, at))) start = at + 1;
  }
  name.remove_prefix(start);
  return name.substr(0, name.find('<', 1));
}

std::string without_arguments(std::string_view name) {
  std::string outer;
  int depth = 0;
  for (size_t at = 0; at < name.size(); ++at) {
    if (depth == 0 && name[at] != '<') {
      outer += name[at];
    } else {
      depth += depth_step(name, at);
    }
  }
  return outer;
}

std::string short_name(std::string_view name) {
  constexpr size_t longest = 60;
  constexpr std::string_view unnamed = "(anonymous namespace)";
  std::string brief;
  for (size_t at = 0; at < name.size(); ++at) {
    if ((name.substr(at, 2) != "::" && !ends_package(name, at)) || brief.ends_with('>')) {
      brief += name[at];
      continue;
    }
    if (brief.ends_with(unnamed)) brief.resize(brief.size() - unnamed.size());
    while (!brief.empty() &&
           (std::isalnum(static_cast<unsigned char>(brief.back())) != 0 || brief.back() == '_')) {
      brief.pop_back();
    }
    if (name[at] == ':') ++at;
  }
  if (brief.size() > longest && brief.ends_with('>')) return without_arguments(brief) + "<...>";
  return brief;
}

bool is_named(const Type& type, std::string_view name) {
  const bool has_arguments = name.find('<') != name.npos;
  const std::string wanted = without_spaces(name);
  const auto is_it = [&](const std::string& own) {
    if (own.find(base_name(name)) == own.npos) return false;
    return ends_with_name(without_spaces(has_arguments ? own : without_arguments(own)), wanted) ||
           (has_arguments && without_spaces(short_name(own)) == wanted);
  };
  return is_it(type.name) || std::ranges::any_of(type.aliases, is_it);
}

std::vector<std::string> split_names(std::string_view list, std::string_view separators) {
  std::vector<std::string> names(1);
  int depth = 0;
  for (size_t at = 0; at < list.size(); ++at) {
    depth += depth_step(list, at);
    if (depth > 0 || separators.find(list[at]) == separators.npos) {
      names.back() += list[at];
    } else if (!names.back().empty()) {
      names.emplace_back();
    }
  }
  if (names.back().empty()) names.pop_back();
  return names;
}

}  // namespace locbench
