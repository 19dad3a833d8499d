// From the place where a block was asked for to the class of its objects. The program's own line
// tables say which `allocator<T>` or `make_unique<T>` stands there, so no layout declares anything.
#pragma once

#include <chrono>
#include <span>
#include <string>
#include <vector>

namespace locbench {

/// One name for each return address in this program.
std::vector<std::string> classes_of(std::span<const void* const> sites, std::chrono::seconds limit);

/// From the innermost function at a site. An array is `T[]`, and a bare `new` goes by the function.
std::string class_of(const std::string& function);

}  // namespace locbench
