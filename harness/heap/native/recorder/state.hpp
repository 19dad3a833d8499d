// What the recorder's files share.
#pragma once

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include <sched.h>
#include <sys/mman.h>

#include "harness/heap/native/recorder/recorder.hpp"

namespace locbench::recorder {

inline constexpr auto relaxed = std::memory_order_relaxed;
/// It stands for all stacks that the table has no room for.
inline constexpr uint32_t unknown_stack = 1;

inline Ledger ledger;
/// Null until the library has started, and in a program that locbench doesn't record.
inline Control* control;
inline pid_t own_process;
inline bool is_locked;

template <class T>
std::atomic_ref<T> shared(T& value) {
  return std::atomic_ref(value);
}

/// For the rare paths. It also keeps `errno` as the program has it.
class Lock {
 public:
  Lock() {
    while (shared(is_locked).exchange(true, std::memory_order_acquire)) sched_yield();
  }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() {
    shared(is_locked).store(false, std::memory_order_release);
    errno = error_;
  }

 private:
  int error_ = errno;
};

/// Zeros, which take no memory until they are written.
template <class T>
T* zeros(size_t bytes) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) {
    std::fputs("locbench: no address space is left for the recorder; raise `ulimit -v`\n", stderr);
    std::abort();
  }
  madvise(pages, bytes, MADV_NOHUGEPAGE);
  return static_cast<T*>(pages);
}

/// It needs the lock. `table` is valid at every step, since locbench may stop the process anywhere.
template <class T>
void make_room(T*& table, uint64_t& room, uint64_t needed) {
  if (needed <= room) return;
  const uint64_t larger = std::max<uint64_t>(2 * needed, 1 << 16);
  T* const fresh = zeros<T>(larger * sizeof(T));
  std::copy_n(table, room, fresh);
  if (T* const old = shared(table).exchange(fresh)) munmap(old, room * sizeof(T));
  room = larger;
}

/// It needs the lock. The C library's streams read by calls that no hook sees.
void note_open_inputs();

void make_stack_tables();
/// Its number in the ledger.
uint32_t stack_above(Caller caller);

}  // namespace locbench::recorder
