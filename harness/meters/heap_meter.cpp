#include "harness/meters/heap_meter.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

#include "harness/meters/block_sizes.hpp"
#include "harness/meters/footprint.hpp"
#include "harness/meters/static_storage.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap gives these names.
extern "C" void* __real_malloc(size_t size);
extern "C" void* __real_aligned_alloc(size_t alignment, size_t size);

namespace locbench {

struct HeapMeter::Ledger {
  /// `sign` is 1 for a block that comes, and -1 for one that goes.
  void count(uint64_t size, int64_t sign) {
    figures.bytes += sign * static_cast<int64_t>(size);
    figures.blocks += sign;
    figures.glibc_bytes += sign * static_cast<int64_t>(glibc_footprint(size));
    figures.jemalloc_bytes += sign * static_cast<int64_t>(class_footprint(jemalloc_classes, size));
  }

  [[gnu::noinline]] void note_new(const void* block, size_t size) {
    sizes.add(block, size);
    count(size, 1);
    figures.allocated_bytes += static_cast<int64_t>(size);
    ++figures.allocations;
    figures.peak_bytes = std::max(figures.peak_bytes, figures.bytes);
  }

  [[gnu::noinline]] void note_delete(const void* block) {
    if (const auto size = sizes.remove(block)) count(*size, -1);
  }

  HeapFigures figures;
  std::span<const uint64_t> jemalloc_classes;
  const char* bypassing_function = nullptr;
  StaticSnapshot statics;
  BlockSizes sizes;
};

namespace {

HeapMeter::Ledger* running = nullptr;

void* admit(void* block, size_t size) {
  if (block == nullptr) throw std::bad_alloc();
  if (running != nullptr) [[unlikely]] {
    running->note_new(block, size);
  }
  return block;
}

void release(void* block) {
  if (running != nullptr) [[unlikely]] {
    running->note_delete(block);
  }
  std::free(block);
}

void note_bypass(const char* function) {
  if (running != nullptr && running->bypassing_function == nullptr) {
    running->bypassing_function = function;
  }
}

}  // namespace

HeapMeter::HeapMeter(std::span<const uint64_t> jemalloc_classes)
    : ledger_(new(map_zeros(sizeof(Ledger))) Ledger) {
  ledger_->jemalloc_classes = jemalloc_classes;
  running = ledger_;
  ledger_->statics.take();
}

HeapMeter::~HeapMeter() {
  running = nullptr;
  ledger_->sizes.unmap();
  ledger_->statics.unmap();
  munmap(ledger_, sizeof(Ledger));
}

HeapFigures HeapMeter::figures() const { return ledger_->figures; }

Bypass HeapMeter::bypass() const {
  return {ledger_->bypassing_function, ledger_->statics.changed_bytes()};
}

HeapFigures operator-(const HeapFigures& figures, const HeapFigures& floor) {
  return {figures.bytes - floor.bytes,
          figures.blocks - floor.blocks,
          figures.glibc_bytes - floor.glibc_bytes,
          figures.jemalloc_bytes - floor.jemalloc_bytes,
          figures.allocated_bytes - floor.allocated_bytes,
          figures.allocations - floor.allocations,
          figures.peak_bytes - floor.peak_bytes};
}

}  // namespace locbench

// The standard defines the array and nothrow forms through these.

void* operator new(size_t size) { return locbench::admit(__real_malloc(size), size); }
void* operator new(size_t size, std::align_val_t alignment) {
  return locbench::admit(__real_aligned_alloc(static_cast<size_t>(alignment), size), size);
}
void operator delete(void* block) noexcept { locbench::release(block); }
void operator delete(void* block, size_t /*size*/) noexcept { locbench::release(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
  locbench::release(block);
}
void operator delete(void* block, size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  locbench::release(block);
}

// The linker sends the program's own calls of these functions here. CMakeLists.txt lists the same.

// NOLINTBEGIN(bugprone-macro-parentheses)
#define LOCBENCH_WATCH(result, function, parameters, arguments) \
  extern "C" result __real_##function parameters;               \
  extern "C" result __wrap_##function parameters {              \
    locbench::note_bypass(#function);                           \
    return __real_##function arguments;                         \
  }
// NOLINTEND(bugprone-macro-parentheses)

LOCBENCH_WATCH(void*, malloc, (size_t size), (size))
LOCBENCH_WATCH(void*, calloc, (size_t count, size_t size), (count, size))
LOCBENCH_WATCH(void*, realloc, (void* block, size_t size), (block, size))
LOCBENCH_WATCH(void*, reallocarray, (void* block, size_t count, size_t size), (block, count, size))
LOCBENCH_WATCH(void*, aligned_alloc, (size_t alignment, size_t size), (alignment, size))
LOCBENCH_WATCH(void*, memalign, (size_t alignment, size_t size), (alignment, size))
LOCBENCH_WATCH(int, posix_memalign, (void** out, size_t alignment, size_t size),
               (out, alignment, size))
LOCBENCH_WATCH(void*, valloc, (size_t size), (size))
LOCBENCH_WATCH(char*, strdup, (const char* text), (text))
LOCBENCH_WATCH(char*, strndup, (const char* text, size_t size), (text, size))
LOCBENCH_WATCH(void*, sbrk, (intptr_t size), (size))
LOCBENCH_WATCH(void*, mmap, (void* to, size_t size, int access, int flags, int file, off_t at),
               (to, size, access, flags, file, at))
LOCBENCH_WATCH(void*, mmap64, (void* to, size_t size, int access, int flags, int file, off_t at),
               (to, size, access, flags, file, at))
// NOLINTEND(bugprone-reserved-identifier)
