// The allocator that this process got: glibc's, or a preloaded jemalloc.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace locbench {

enum class Allocator : uint8_t { glibc, jemalloc };
inline constexpr std::array<std::string_view, 2> allocator_names{"glibc", "jemalloc"};

/// Whether `malloc` is that allocator's. The loader only warns of a preload that it can't find.
bool malloc_is(Allocator allocator);

/// Whether a program would find it to preload.
bool has_jemalloc();

/// For the programs that this process starts.
void preload_jemalloc();

/// Stops freed memory from going back to the kernel, which would put page faults on the next clock.
void keep_heap_warm();

/// Makes glibc do the clean-up that it puts off after small blocks are freed.
void finish_freeing();

/// Gives all free pages back to the kernel.
void release_free_pages();

/// jemalloc's own count of this thread's bytes, from construction on. Zeros under glibc.
class JemallocCounters {
 public:
  struct Bytes {
    int64_t allocated = 0;
    int64_t retained = 0;

    bool operator==(const Bytes&) const = default;
  };

  JemallocCounters();
  Bytes read() const;

 private:
  const volatile uint64_t* allocated_ = nullptr;
  const volatile uint64_t* freed_ = nullptr;
  Bytes start_;
};

}  // namespace locbench
