// The heap meter: this program's own `operator new`, which forwards every request to `malloc`
// unchanged. While no meter lives, it costs one predicted branch.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace locbench {

struct HeapFigures {
  // Of the blocks that are live.
  int64_t bytes = 0;
  int64_t blocks = 0;
  int64_t glibc_bytes = 0;
  int64_t jemalloc_bytes = 0;
  // Since the meter started.
  int64_t allocated_bytes = 0;
  int64_t allocations = 0;
  int64_t peak_bytes = 0;
  int64_t jemalloc_allocated_bytes = 0;

  bool operator==(const HeapFigures&) const = default;
};

HeapFigures operator-(const HeapFigures& figures, const HeapFigures& baseline);

/// The requests from one place in the code.
struct Site {
  /// Where `operator new` returns to. Null in the last site, which takes all that found no other.
  const void* address = nullptr;
  int64_t bytes = 0;
  int64_t blocks = 0;
  int64_t allocated_bytes = 0;
  int64_t allocations = 0;
};
using SiteTable = std::array<Site, 255>;

struct LiveBlock {
  const std::byte* start;
  uint64_t size;
};

/// Memory that was taken past `operator new`.
struct Bypass {
  /// The first of `malloc`, `mmap` and their kin that the program's own code called, or null.
  const char* function = nullptr;
  /// The bytes of static and thread-local storage that changed.
  uint64_t static_bytes = 0;
};

/// Counts from its construction on, one at a time and in one thread. Blocks that are older than it
/// don't count, even when they are freed. Its own records are mapped apart from the heap.
class HeapMeter {
 public:
  /// jemalloc's size classes, ascending. Without them `jemalloc_bytes` stays 0.
  HeapMeter();
  HeapMeter(const HeapMeter&) = delete;
  HeapMeter& operator=(const HeapMeter&) = delete;
  ~HeapMeter();

  HeapFigures figures() const;
  const SiteTable& sites() const;
  /// The ends of live blocks that were never written, where they have 8 bytes or more.
  int64_t spare_bytes() const;
  Bypass bypass() const;
  /// The high point of live bytes since the last call.
  int64_t take_peak() const;
  /// In order of address. The list itself is not counted.
  std::vector<LiveBlock> live_blocks() const;

  /// While it lives, nothing is counted. No counted block may be freed meanwhile.
  class Pause;

  /// Calls `release`, and goes on counting the blocks that it frees as if they were live. So a
  /// build that is too large to hold can be counted a part at a time.
  void release_uncounted(const std::function<void()>& release) const;

  struct State;

 private:
  State* state_;
};

class HeapMeter::Pause {
 public:
  Pause();
  Pause(const Pause&) = delete;
  Pause& operator=(const Pause&) = delete;
  ~Pause();

 private:
  State* paused_;
};

}  // namespace locbench
