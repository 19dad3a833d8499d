#include "harness/measure/meters/footprint.hpp"

#include <array>
#include <cstdio>

#include <dlfcn.h>
#include <unistd.h>

#include "harness/measure/meters/allocator.hpp"
#include "harness/measure/meters/tool.hpp"

namespace locbench {
namespace {

/// jemalloc has about 150 classes up to a terabyte. The rest stay 0.
using SizeClasses = std::array<uint64_t, 512>;
constexpr uint64_t largest_request = uint64_t{1} << 40;

}  // namespace

int print_jemalloc_size_classes() {
  const auto size_for = reinterpret_cast<size_t (*)(size_t, int)>(dlsym(RTLD_DEFAULT, "nallocx"));
  if (size_for == nullptr || !malloc_is(Allocator::jemalloc)) return 1;
  SizeClasses classes{};
  uint64_t size = 0;
  for (uint64_t& next : classes) {
    if (size < largest_request) next = size = size_for(size + 1, 0);
  }
  return std::fwrite(&classes, sizeof classes, 1, stdout) == 1 ? 0 : 1;
}

std::vector<uint64_t> jemalloc_size_classes() {
  Child child([](Channel& parent) {
    dup2(parent.descriptor(), STDOUT_FILENO);
    close(STDERR_FILENO);
    preload_jemalloc();
    replace_process({own_program(), std::string(size_classes_argument)});
  });
  try {
    const auto classes = child.receive<SizeClasses>(std::chrono::seconds(60));
    return {classes.begin(), std::ranges::find(classes, 0)};
  } catch (const ChildLost&) {
    return {};
  }
}

}  // namespace locbench
