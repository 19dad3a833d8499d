#include "harness/measure/meters/heaptrack.hpp"

#include <sstream>

#include <dlfcn.h>
#include <fmt/format.h>

#include "corpora/corpus.hpp"

extern "C" [[gnu::noinline]] void locbench_measured_region(const std::function<void()>& region) {
  region();
  // A tail call would take this frame off the stack.
  asm volatile("");
}

namespace locbench {
namespace {

constexpr std::string_view marker = "locbench_measured_region";

void record(const std::filesystem::path& library, const std::string& output,
            const std::function<void()>& region) {
  void* handle = dlopen(library.c_str(), RTLD_NOW);
  if (handle == nullptr) throw std::runtime_error(dlerror());
  const auto start = reinterpret_cast<void (*)(const char*)>(dlsym(handle, "heaptrack_inject"));
  const auto stop = reinterpret_cast<void (*)()>(dlsym(handle, "heaptrack_stop"));
  start(output.c_str());
  locbench_measured_region(region);
  stop();
}

/// A line of a flame graph is a stack and its cost.
int64_t cost_under_marker(const MemoryFile& flame_graph) {
  int64_t cost = 0;
  std::istringstream lines(flame_graph.content());
  for (std::string line; std::getline(lines, line);) {
    if (line.find(marker) != std::string::npos) cost += std::stoll(line.substr(line.rfind(' ')));
  }
  return cost;
}

/// A line of a histogram is a size and its count.
int64_t bytes_in(const MemoryFile& histogram) {
  int64_t bytes = 0;
  std::istringstream lines(histogram.content());
  for (int64_t size = 0, count = 0; lines >> size >> count;) bytes += size * count;
  return bytes;
}

}  // namespace

Heaptrack::Heaptrack() : print_(find_tool("heaptrack_print", "--meters heaptrack", "heaptrack")) {
  const auto home = canonical(print_).parent_path().parent_path() / "lib/heaptrack";
  inject_ = home / "libheaptrack_inject.so";
  interpret_ = home / "libexec/heaptrack_interpret";
  for (const auto& part : {inject_, interpret_}) {
    if (exists(part)) continue;
    throw InputError(
        fmt::format("--meters heaptrack needs {}; install Debian's heaptrack", part.string()));
  }
}

HeaptrackTrace Heaptrack::trace(const std::function<void()>& region,
                                std::chrono::seconds limit) const {
  const MemoryFile trace;
  {
    const MemoryFile raw;
    Child([&](Channel& /*parent*/) { record(inject_, raw.path(), region); }).finish(limit);
    run_tool({interpret_}, limit, trace, &raw);
  }
  // The summary rounds. The flame graphs and the histogram are exact.
  const MemoryFile histogram;
  const auto cost = [&](const char* kind) {
    const MemoryFile summary;
    const MemoryFile flame_graph;
    run_tool({print_, "--file", trace.path(), "--print-peaks=0", "--print-allocators=0",
              "--print-temporary=0", "--disable-builtin-suppressions", "--print-histogram",
              histogram.path(), "--print-flamegraph", flame_graph.path(), "--flamegraph-cost-type",
              kind},
             limit, summary);
    return cost_under_marker(flame_graph);
  };
  return {{cost("allocations"), bytes_in(histogram), cost("leaked")}, trace.content()};
}

}  // namespace locbench
