// Memory for the meters' own records, off the measured heap.
#pragma once

#include <cstddef>
#include <new>

#include <sys/mman.h>

// The linker's name for the real function, where the program's own calls are wrapped.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" void* __real_mmap(void* address, size_t size, int access, int flags, int file, off_t at);

namespace locbench {

/// Zeros, which take no memory until they are written. `munmap` frees them.
inline void* map_zeros(size_t size) {
  void* pages = __real_mmap(nullptr, size, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return pages;
}

}  // namespace locbench
