#include "harness/measure/meters/allocator.hpp"

#include <cstdlib>
#include <limits>
#include <new>

#include <benchmark/benchmark.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <malloc.h>

#include "harness/measure/processes/tool.hpp"

namespace locbench {
namespace {

/// Null unless jemalloc is loaded. A weak symbol would stay null in a program that isn't
/// position-independent.
const auto mallctl = reinterpret_cast<int (*)(const char*, void*, size_t*, void*, size_t)>(
    dlsym(RTLD_DEFAULT, "mallctl"));

template <class T>
T jemalloc_reading(const char* name) {
  T value{};
  size_t size = sizeof(T);
  if (mallctl != nullptr) mallctl(name, static_cast<void*>(&value), &size, nullptr, 0);
  return value;
}

}  // namespace

bool malloc_is(Allocator allocator) {
  const std::string_view library = allocator == Allocator::glibc ? "/libc.so" : "/libjemalloc.so";
  Dl_info owner{};
  // Each allocator defines this too, and a recorder that only watches `malloc` doesn't.
  return dladdr(dlsym(RTLD_DEFAULT, "malloc_usable_size"), &owner) != 0 &&
         std::string_view(owner.dli_fname).find(library) != std::string_view::npos;
}

bool has_jemalloc() {
  // The loader lists a preload that it has found, and only warns of another.
  const MemoryFile listed;
  run_tool({find_tool("env", "--allocators jemalloc", "coreutils"), "LD_TRACE_LOADED_OBJECTS=1",
            "LD_PRELOAD=libjemalloc.so.2", own_program()},
           std::chrono::seconds(60), listed);
  return listed.content().find("libjemalloc") != std::string::npos;
}

void preload_jemalloc() { setenv("LD_PRELOAD", "libjemalloc.so.2", 1); }

void keep_heap_warm() {
  mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
  mallopt(M_MMAP_MAX, 0);
  if (mallctl == nullptr) return;
  // Arenas that are yet to be made, the one for huge blocks among them, take the default.
  ssize_t never = -1;
  mallctl("arenas.dirty_decay_ms", nullptr, nullptr, &never, sizeof never);
  for (unsigned arena = jemalloc_reading<unsigned>("arenas.narenas"); arena-- > 0;) {
    mallctl(fmt::format("arena.{}.dirty_decay_ms", arena).c_str(), nullptr, nullptr, &never,
            sizeof never);
  }
}

void finish_freeing() {
  // A large request makes glibc merge its fast bins.
  void* const block = operator new(size_t{64} * 1024);
  benchmark::DoNotOptimize(block);
  operator delete(block);
}

void release_free_pages() {
  malloc_trim(0);
  // 4096 is MALLCTL_ARENAS_ALL.
  if (mallctl != nullptr) mallctl("arena.4096.purge", nullptr, nullptr, nullptr, 0);
}

JemallocCounters::JemallocCounters()
    : allocated_(jemalloc_reading<uint64_t*>("thread.allocatedp")),
      freed_(jemalloc_reading<uint64_t*>("thread.deallocatedp")) {
  start_ = read();
}

JemallocCounters::Bytes JemallocCounters::read() const {
  if (allocated_ == nullptr || freed_ == nullptr) return {};
  return {static_cast<int64_t>(*allocated_) - start_.allocated,
          static_cast<int64_t>(*allocated_ - *freed_) - start_.retained};
}

}  // namespace locbench
