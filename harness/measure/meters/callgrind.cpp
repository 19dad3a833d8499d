#include "harness/measure/meters/callgrind.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include <unistd.h>
#include <valgrind/callgrind.h>

namespace locbench {

std::filesystem::path find_valgrind() {
  return find_tool("valgrind", "--meters instructions", "valgrind");
}

Command under_callgrind(const MemoryFile& dumps) {
  return {find_valgrind(),
          "--command-line-only=yes",
          "--tool=callgrind",
          "--quiet",
          "--vgdb=no",
          "--instr-atstart=no",
          "--collect-atstart=no",
          "--combine-dumps=yes",
          "--callgrind-out-file=" + dumps.path()};
}

void start_counting() {
  CALLGRIND_START_INSTRUMENTATION;
  // For this thread alone: the one that started it may take its last steps at any moment.
  CALLGRIND_TOGGLE_COLLECT;
}

uint64_t instructions_of(const std::function<void()>& loop, int dumps) {
  CALLGRIND_ZERO_STATS;
  loop();
  CALLGRIND_DUMP_STATS;
  // A dump's last line is its total.
  constexpr std::string_view label = "totals: ";
  std::array<char, 64> tail{};
  const off_t size = lseek(dumps, 0, SEEK_END);
  const ssize_t got = pread(dumps, tail.data(), tail.size() - 1,
                            std::max<off_t>(0, size - static_cast<off_t>(tail.size() - 1)));
  const size_t place = std::string_view(tail.data()).rfind(label);
  if (got <= 0 || place == std::string_view::npos) {
    throw std::runtime_error("callgrind wrote no count");
  }
  return std::strtoull(tail.data() + place + label.size(), nullptr, 10);
}

}  // namespace locbench
