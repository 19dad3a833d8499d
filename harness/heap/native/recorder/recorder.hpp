// The library that locbench preloads. It notes each live block and its stack, and at the heap's
// peak it leaves a frozen copy of the process for locbench to read. It needs only the C library.
#pragma once

#include <cstddef>

#include "harness/heap/native/recorder/ledger.hpp"

namespace locbench::recorder {

/// While one lives, this thread's calls are the recorder's or the allocator's own.
class Inside {
 public:
  Inside() : was_inside_(is_inside) { is_inside = true; }
  Inside(const Inside&) = delete;
  Inside& operator=(const Inside&) = delete;
  ~Inside() { is_inside = was_inside_; }

  /// The call came from the program.
  bool is_outermost() const { return !was_inside_; }

 private:
  [[gnu::tls_model("initial-exec")]] static inline thread_local bool is_inside = false;
  bool was_inside_;
};

/// What another program needs in its environment to be recorded too.
struct Settings {
  /// Null in a program that locbench doesn't record.
  const char* library = nullptr;
  std::array<char, 128> control{};
};
inline Settings own_settings;

/// The return address of a hook, and the bottom of the frame that it returns to.
struct Caller {
  uint64_t address = 0;
  uint64_t stack = 0;
};

// Each of these needs an Inside.

void add_block(void* block, size_t bytes, Caller caller);
/// Before the block is freed. If it is to be `kept_bytes` long next, that much stays in use.
Entry remove_block(void* block, bool may_freeze, size_t kept_bytes = 0);
void restore_block(void* block, Entry entry);
/// It may hold the block back until `free_held`, which must come before the next allocation.
void free_block(void* block, bool is_programs, void (*free)(void*));
void free_held(void (*free)(void*));

void add_mapping(void* start, size_t bytes, Caller caller);
/// Before the memory is given back. Says whether any of it was noted.
bool remove_mapping(void* start, size_t bytes, bool may_freeze);

/// The program has opened it by a path.
void open_input(int descriptor, bool is_for_reading);
/// The program has read from it, or mapped it.
void read_input(int descriptor);
/// Before it is closed or replaced. `was_read` is what its stream knows, if it has one.
void close_input(int descriptor, bool was_read);

/// The program is about to end, or to become another.
void finish();

/// Before the program kills a process. A worker that has just given its result would end by itself
/// in a moment, and only then leaves a copy of its heap.
void await_ending(int32_t process);

}  // namespace locbench::recorder
