// The functions that the recorder stands in for. Each calls the definition that the program would
// have had without it.
#include <algorithm>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string_view>

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/heap/native/recorder/recorder.hpp"

// Defines `hook_NAME` as the symbol NAME, so that the headers' own declarations don't matter. The
// next definition is found at the start, since `dlsym` would later clear the program's `dlerror`.
#define HOOK(Result, name, ...)                                              \
  [[gnu::visibility("default")]] Result hook_##name(__VA_ARGS__) asm(#name); \
  [[gnu::constructor(101)]] static void find_##name() { NEXT(name); }        \
  Result hook_##name(__VA_ARGS__)
#define WORDS(first)                                                                         \
  std::va_list rest;                                                                         \
  va_start(rest, first);                                                                     \
  size_t count = 1;                                                                          \
  for (const char* word = first; word != nullptr; word = va_arg(rest, char*)) ++count;       \
  va_end(rest);                                                                              \
  auto** words = static_cast<char**>(__builtin_alloca(count * sizeof(char*)));               \
  va_start(rest, first);                                                                     \
  for (size_t at = 0; at < count; ++at) words[at] = at == 0 ? (first) : va_arg(rest, char*); \
  va_end(rest)
#define NEXT(name) next<hook_##name>(#name)
#define CALLER                                                     \
  (Caller{reinterpret_cast<uint64_t>(__builtin_return_address(0)), \
          reinterpret_cast<uint64_t>(__builtin_dwarf_cfa())})

namespace locbench::recorder {

[[gnu::visibility("default")]] void hook_free(void* block) asm("free");
[[gnu::visibility("default")]] void* hook_realloc(void* old, size_t bytes) asm("realloc");

namespace {

template <auto hook>
auto next(const char* name) {
  static decltype(hook) found;
  if (found == nullptr) found = reinterpret_cast<decltype(hook)>(dlsym(RTLD_NEXT, name));
  return found;
}

[[gnu::always_inline]] inline void* allocated(size_t bytes, Caller caller, const auto& allocate) {
  const Inside inside;
  // `dlsym` may free the message of an earlier error, so these must be known before any block.
  NEXT(realloc);
  const auto free = NEXT(free);
  if (inside.is_outermost()) free_held(free);
  void* block = allocate();
  if (block != nullptr && inside.is_outermost()) add_block(block, bytes, caller);
  return block;
}

[[gnu::always_inline]] inline void* moved(void* old, size_t bytes, Caller caller,
                                          const auto& move) {
  const Inside inside;
  const Entry entry = remove_block(old, inside.is_outermost(), bytes);
  if (inside.is_outermost()) free_held(NEXT(free));
  void* block = move();
  if (block == nullptr && bytes > 0) restore_block(old, entry);
  if (block != nullptr && inside.is_outermost()) add_block(block, bytes, caller);
  return block;
}

void freed(void* block) {
  const Inside inside;
  free_block(block, inside.is_outermost(), NEXT(free));
}

/// Only if memory has run out does the real `operator new` get the call, to throw or to retry.
template <class... Arguments>
void* or_else(void* block, const char* name, Arguments... arguments) {
  if (block != nullptr) return block;
  return reinterpret_cast<void* (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

int opened(int descriptor, int flags) {
  const Inside inside;
  if (descriptor >= 0 && inside.is_outermost())
    open_input(descriptor, (flags & (O_ACCMODE | O_DIRECTORY)) == O_RDONLY);
  return descriptor;
}

FILE* opened(FILE* file, const char* mode) {
  if (file != nullptr) opened(fileno(file), mode[0] == 'r' ? O_RDONLY : O_WRONLY);
  return file;
}

ssize_t got(int descriptor, ssize_t bytes) {
  const Inside inside;
  if (bytes > 0 && inside.is_outermost()) read_input(descriptor);
  return bytes;
}

int closing(int descriptor, bool was_read = false) {
  const Inside inside;
  if (inside.is_outermost()) close_input(descriptor, was_read);
  return descriptor;
}

/// A stream gets its buffer when it is first used.
FILE* closing(FILE* file) {
  if (file != nullptr) closing(file->_fileno, file->_IO_buf_base != nullptr);
  return file;
}

void ending() {
  const Inside inside;
  if (inside.is_outermost()) finish();
}

[[gnu::always_inline]] inline void* mapped(void* wanted, size_t bytes, int flags, int file,
                                           Caller caller, const auto& map) {
  const Inside inside;
  if (!inside.is_outermost()) return map();
  if ((flags & MAP_FIXED) != 0) remove_mapping(wanted, bytes, true);
  void* start = map();
  if (start != MAP_FAILED && (flags & MAP_ANONYMOUS) == 0) read_input(file);
  if (start != MAP_FAILED && (flags & (MAP_ANONYMOUS | MAP_STACK | MAP_SHARED)) == MAP_ANONYMOUS)
    add_mapping(start, (bytes + getpagesize() - 1) / getpagesize() * getpagesize(), caller);
  return start;
}

/// A script may set LD_PRELOAD for its own allocator, or clear the environment. This may run in a
/// child of `vfork`, and so uses only the stack.
int with_recorder(char** settings, const auto& start) {
  if (own_settings.library == nullptr) return start(settings);
  constexpr std::string_view preload = "LD_PRELOAD=";
  size_t count = 0;
  const char* others = "";
  for (; settings != nullptr && settings[count] != nullptr; ++count) {
    if (std::string_view(settings[count]).starts_with(preload))
      others = settings[count] + preload.size();
  }
  if (std::strstr(others, own_settings.library) != nullptr) return start(settings);
  const size_t bytes = preload.size() + std::strlen(own_settings.library) + std::strlen(others) + 2;
  auto** own = static_cast<char**>(__builtin_alloca((count + 3) * sizeof(char*)));
  std::snprintf(own[0] = static_cast<char*>(__builtin_alloca(bytes)), bytes, "LD_PRELOAD=%s:%s",
                own_settings.library, others);
  own[1] = own_settings.control.data();
  *std::copy_if(settings, settings + count, own + 2,
                [&](std::string_view one) { return !one.starts_with(preload); }) = nullptr;
  return start(own);
}

using Main = int (*)(int, char**, char**);
Main real_main;

int main_and_end(int count, char** arguments, char** environment) {
  const int status = real_main(count, arguments, environment);
  ending();
  return status;
}

}  // namespace

// clang-format off
HOOK(void*, malloc, size_t n) { return allocated(n, CALLER, [=] { return NEXT(malloc)(n); }); }
HOOK(void*, valloc, size_t n) { return allocated(n, CALLER, [=] { return NEXT(valloc)(n); }); }
HOOK(void*, memalign, size_t align, size_t n) { return allocated(n, CALLER, [=] { return NEXT(memalign)(align, n); }); }
HOOK(void*, aligned_alloc, size_t align, size_t n) { return allocated(n, CALLER, [=] { return NEXT(aligned_alloc)(align, n); }); }
HOOK(void*, realloc, void* old, size_t n) { return moved(old, n, CALLER, [=] { return NEXT(realloc)(old, n); }); }
void hook_free(void* block) { freed(block); }

// jemalloc's own.
HOOK(void*, mallocx, size_t n, int flags) { return allocated(n, CALLER, [=] { return NEXT(mallocx)(n, flags); }); }
HOOK(void*, rallocx, void* old, size_t n, int flags) { return moved(old, n, CALLER, [=] { return NEXT(rallocx)(old, n, flags); }); }
HOOK(void, dallocx, void* block, int /*flags*/) { freed(block); }
HOOK(void, sdallocx, void* block, size_t /*n*/, int /*flags*/) { freed(block); }

// The fortified and the 64-bit forms are functions of their own. A mode is passed as an `int` is.
// NOLINTBEGIN(bugprone-reserved-identifier)
HOOK(int, open, const char* path, int flags, int mode) { return opened(NEXT(open)(path, flags, mode), flags); }
HOOK(int, open64, const char* path, int flags, int mode) { return opened(NEXT(open64)(path, flags, mode), flags); }
HOOK(int, __open_2, const char* path, int flags) { return opened(NEXT(__open_2)(path, flags), flags); }
HOOK(int, __open64_2, const char* path, int flags) { return opened(NEXT(__open64_2)(path, flags), flags); }
HOOK(int, openat, int at, const char* path, int flags, int mode) { return opened(NEXT(openat)(at, path, flags, mode), flags); }
HOOK(int, openat64, int at, const char* path, int flags, int mode) { return opened(NEXT(openat64)(at, path, flags, mode), flags); }
HOOK(FILE*, fopen, const char* path, const char* mode) { return opened(NEXT(fopen)(path, mode), mode); }
HOOK(FILE*, fopen64, const char* path, const char* mode) { return opened(NEXT(fopen64)(path, mode), mode); }
HOOK(FILE*, freopen, const char* path, const char* mode, FILE* old) { return opened(NEXT(freopen)(path, mode, closing(old)), mode); }
HOOK(FILE*, freopen64, const char* path, const char* mode, FILE* old) { return opened(NEXT(freopen64)(path, mode, closing(old)), mode); }
HOOK(ssize_t, read, int file, void* to, size_t n) { return got(file, NEXT(read)(file, to, n)); }
HOOK(ssize_t, __read_chk, int file, void* to, size_t n, size_t room) { return got(file, NEXT(__read_chk)(file, to, n, room)); }
HOOK(ssize_t, readv, int file, void* parts, int n) { return got(file, NEXT(readv)(file, parts, n)); }
HOOK(ssize_t, pread, int file, void* to, size_t n, off_t at) { return got(file, NEXT(pread)(file, to, n, at)); }
HOOK(ssize_t, pread64, int file, void* to, size_t n, off_t at) { return got(file, NEXT(pread64)(file, to, n, at)); }
HOOK(ssize_t, __pread_chk, int file, void* to, size_t n, off_t at, size_t room) { return got(file, NEXT(__pread_chk)(file, to, n, at, room)); }
HOOK(ssize_t, __pread64_chk, int file, void* to, size_t n, off_t at, size_t room) { return got(file, NEXT(__pread64_chk)(file, to, n, at, room)); }
HOOK(ssize_t, preadv, int file, void* parts, int n, off_t at) { return got(file, NEXT(preadv)(file, parts, n, at)); }
HOOK(ssize_t, preadv64, int file, void* parts, int n, off_t at) { return got(file, NEXT(preadv64)(file, parts, n, at)); }
HOOK(int, close, int file) { return NEXT(close)(closing(file)); }
HOOK(int, fclose, FILE* file) { return NEXT(fclose)(closing(file)); }
HOOK(int, dup2, int file, int old) { return NEXT(dup2)(file, closing(old)); }
HOOK(int, dup3, int file, int old, int flags) { return NEXT(dup3)(file, closing(old), flags); }

// Before any destructor of a static object.
HOOK(void, exit, int status) { ending(); NEXT(exit)(status); }
HOOK(void, _exit, int status) { ending(); NEXT(_exit)(status); }
HOOK(void, _Exit, int status) { ending(); NEXT(_Exit)(status); }
HOOK(void, quick_exit, int status) { ending(); NEXT(quick_exit)(status); }
HOOK(int, kill, pid_t id, int signal) {
  if (signal == SIGKILL && Inside().is_outermost()) await_ending(id);
  return NEXT(kill)(id, signal);
}
HOOK(int, execve, const char* path, char** words, char** settings) {
  ending();
  return with_recorder(settings, [=](char** own) { return NEXT(execve)(path, words, own); });
}
HOOK(int, execvpe, const char* path, char** words, char** settings) {
  ending();
  return with_recorder(settings, [=](char** own) { return NEXT(execvpe)(path, words, own); });
}
HOOK(int, execv, const char* path, char** words) { return hook_execve(path, words, environ); }
HOOK(int, execvp, const char* path, char** words) { return hook_execvpe(path, words, environ); }
HOOK(int, execl, const char* path, char* first, ...) { WORDS(first); return hook_execv(path, words); }
HOOK(int, execlp, const char* path, char* first, ...) { WORDS(first); return hook_execvp(path, words); }
HOOK(int, posix_spawn, pid_t* id, const char* path, void* files, void* options, char** words, char** settings) {
  return with_recorder(settings, [=](char** own) { return NEXT(posix_spawn)(id, path, files, options, words, own); });
}
HOOK(int, posix_spawnp, pid_t* id, const char* path, void* files, void* options, char** words, char** settings) {
  return with_recorder(settings, [=](char** own) { return NEXT(posix_spawnp)(id, path, files, options, words, own); });
}
HOOK(int, __libc_start_main, Main main, int count, char** words, void* a, void* b, void* c, void* d) {
  real_main = main;
  return NEXT(__libc_start_main)(main_and_end, count, words, a, b, c, d);
}
// NOLINTEND(bugprone-reserved-identifier)

HOOK(void*, mmap, void* at, size_t n, int access, int flags, int file, off_t from) {
  return mapped(at, n, flags, file, CALLER, [=] { return NEXT(mmap)(at, n, access, flags, file, from); });
}
HOOK(void*, mmap64, void* at, size_t n, int access, int flags, int file, off_t from) {
  return mapped(at, n, flags, file, CALLER, [=] { return NEXT(mmap64)(at, n, access, flags, file, from); });
}
// clang-format on

HOOK(void*, calloc, size_t count, size_t each) {
  // Before version 2.34, glibc's `dlsym` calls it, and manages without the block.
  static bool is_looking = false;
  if (is_looking) return nullptr;
  static decltype(&hook_calloc) real;
  if (real == nullptr) {
    is_looking = true;
    real = NEXT(calloc);
    is_looking = false;
  }
  return allocated(count * each, CALLER, [=] { return real(count, each); });
}

HOOK(int, posix_memalign, void** block, size_t align, size_t bytes) {
  int error = 0;
  allocated(bytes, CALLER, [&] {
    error = NEXT(posix_memalign)(block, align, bytes);
    return error == 0 ? *block : nullptr;
  });
  return error;
}

HOOK(int, munmap, void* start, size_t bytes) {
  const Inside inside;
  if (inside.is_outermost()) remove_mapping(start, bytes, true);
  return NEXT(munmap)(start, bytes);
}

HOOK(void*, mremap, void* old, size_t old_bytes, size_t bytes, int flags, void* wanted) {
  const Inside inside;
  const bool was_noted = inside.is_outermost() && remove_mapping(old, old_bytes, bytes < old_bytes);
  void* start = NEXT(mremap)(old, old_bytes, bytes, flags, wanted);
  const bool has_moved = start != MAP_FAILED;
  if (was_noted) add_mapping(has_moved ? start : old, has_moved ? bytes : old_bytes, CALLER);
  return start;
}

/// It allocates while it holds a lock, and the recorder calls it too.
HOOK(int, pthread_getattr_np, pthread_t thread, pthread_attr_t* attributes) {
  const Inside inside;
  return NEXT(pthread_getattr_np)(thread, attributes);
}

HOOK(void*, sbrk, intptr_t bytes) {
  const Inside inside;
  void* start = NEXT(sbrk)(bytes);
  if (inside.is_outermost() && bytes > 0 && start != MAP_FAILED) add_mapping(start, bytes, CALLER);
  return start;
}

}  // namespace locbench::recorder

// jemalloc has forms of these that never call `malloc`. They call whichever `malloc` is the
// program's, so one that is linked into it stays in charge.
using locbench::recorder::or_else;
using Align = std::align_val_t;

namespace {

void* aligned(size_t bytes, Align align) {
  void* block = nullptr;
  const size_t least = sizeof(void*);
  return posix_memalign(&block, std::max(static_cast<size_t>(align), least), bytes) == 0 ? block
                                                                                         : nullptr;
}

}  // namespace

#pragma GCC visibility push(default)
// clang-format off
void* operator new(size_t n) { return or_else(std::malloc(n), "_Znwm", n); }
void* operator new(size_t n, Align align) { return or_else(aligned(n, align), "_ZnwmSt11align_val_t", n, align); }
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, Align /*align*/) noexcept { std::free(block); }
// As the standard says, these call the four above, which the program may have replaced.
void* operator new[](size_t n) { return operator new(n); }
void* operator new[](size_t n, Align align) { return operator new(n, align); }
void operator delete[](void* block) noexcept { operator delete(block); }
void operator delete[](void* block, Align align) noexcept { operator delete(block, align); }
void operator delete(void* block, size_t /*n*/) noexcept { operator delete(block); }
void operator delete[](void* block, size_t /*n*/) noexcept { operator delete[](block); }
void operator delete(void* block, size_t /*n*/, Align align) noexcept { operator delete(block, align); }
void operator delete[](void* block, size_t /*n*/, Align align) noexcept { operator delete[](block, align); }
// clang-format on
#pragma GCC visibility pop
