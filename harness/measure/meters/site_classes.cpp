#include "harness/measure/meters/site_classes.hpp"

#include <unistd.h>

#include "harness/measure/processes/child.hpp"
#include "harness/measure/processes/debug_info.hpp"

namespace locbench {
namespace {

using namespace std::string_view_literals;

constexpr auto npos = std::string_view::npos;

/// The first of the template arguments with which `text` starts.
std::string_view first_argument(std::string_view text) {
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (depth == 0 && (text[i] == ',' || text[i] == '>')) return text.substr(0, i);
    if (text[i] == '<' || text[i] == '(') ++depth;
    if (text[i] == '>' || text[i] == ')') --depth;
  }
  return text;
}

/// Without the namespaces that every name has, and without arguments of templates, which name the
/// layout again.
std::string shortened(std::string name) {
  for (const std::string_view noise :
       {"(anonymous namespace)::", "locbench::", "std::", "__detail::", "__cxx11::", " const"}) {
    for (size_t at = 0; (at = name.find(noise, at)) != npos;) name.erase(at, noise.size());
  }
  for (const auto& [start, part] : {std::pair{"Item<HostToken,", "host tokens"},
                                    {"Items<HostToken,", "host tokens"},
                                    {"Item<HostNode,", "host nodes"},
                                    {"Items<HostNode,", "host nodes"},
                                    {"unique_ptr<Items<", "host pointers"},
                                    {"HostFile<", "host files"}}) {
    if (name.starts_with(start)) return part;
  }
  std::string outer;
  int depth = 0;
  for (const char letter : name) {
    if (letter == '<') ++depth;
    if (depth == 0) outer += letter;
    if (letter == '>') --depth;
  }
  outer.resize(outer.find_last_not_of(' ') + 1);
  // The object that holds a subject's store, in any study.
  return outer.ends_with("InstanceOf") ? "store" : outer;
}

}  // namespace

std::string class_of(const std::string& function) {
  if (function.empty()) return "unnamed";
  // The functions that take a class's name as their first argument, and whether they make arrays.
  for (const auto& [opening, array] :
       {std::pair{"allocator<std::_Sp_counted_ptr_inplace<"sv, false},
        {"allocator<std::__detail::_Hash_node<", false},
        {"allocator<std::_Rb_tree_node<", false},
        {"::make_unique<", false},
        {"::make_unique_for_overwrite<", false},
        {"allocator<", true}}) {
    const size_t place = function.find(opening);
    if (place == npos || (opening[0] == 'a' && function.find("::allocate(") == npos)) continue;
    std::string name = shortened(
        std::string(first_argument(std::string_view(function).substr(place + opening.size()))));
    if (name.ends_with(" []")) name.erase(name.size() - 3, 1);
    return array && !name.starts_with("host ") ? name + "[]" : name;
  }
  std::string name = shortened(function);
  name.resize(std::min(name.size(), name.find('(')));
  return "new in " + name.substr(name.rfind(' ') + 1);
}

std::vector<std::string> classes_of(std::span<const void* const> sites,
                                    std::chrono::seconds limit) {
  if (sites.empty()) return {};
  // In a fork, so that the heap of later measurements is the same.
  Child reader([&](Channel& parent) {
    DebugInfo debug(getpid());
    std::vector<std::string> classes;
    for (const void* site : sites) {
      // A return address is that of the instruction after the call.
      classes.push_back(class_of(debug.function_at(reinterpret_cast<uintptr_t>(site) - 1)));
    }
    parent.send(classes);
  });
  return reader.receive<std::vector<std::string>>(limit);
}

}  // namespace locbench
