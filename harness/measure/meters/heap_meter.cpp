#include "harness/measure/meters/heap_meter.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

#include "harness/advice/objects.hpp"
#include "harness/measure/meters/block_table.hpp"
#include "harness/measure/meters/static_storage.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap gives these names.
extern "C" void* __real_malloc(size_t size);
extern "C" int __real_posix_memalign(void** out, size_t alignment, size_t size);

namespace locbench {

/// Fills a new block, so that what is never written can be told.
constexpr uint8_t unwritten = 0xA5;

static uint64_t spare_bytes_of(const uint8_t* start, Block block) {
  uint64_t tail = 0;
  while (tail < block.size && start[block.size - 1 - tail] == unwritten) ++tail;
  // Less is the padding of the last element. A written byte may equal the filling by chance.
  return tail >= 8 ? tail / 4 * 4 : 0;
}

struct HeapMeter::State {
  /// `sign` is 1 for a block that comes, and -1 for one that goes.
  void count(Block block, int64_t sign) {
    const auto size = static_cast<int64_t>(block.size);
    figures.bytes += sign * size;
    figures.blocks += sign;
    figures.glibc_bytes += sign * glibc_footprint(size);
    const int64_t rounded = jemalloc_footprint(size);
    figures.jemalloc_bytes += sign * rounded;
    Site& site = sites[block.site - 1];
    site.bytes += sign * size;
    site.blocks += sign;
    if (sign < 0) return;
    figures.allocated_bytes += size;
    figures.jemalloc_allocated_bytes += rounded;
    ++figures.allocations;
    figures.peak_bytes = std::max(figures.peak_bytes, figures.bytes);
    recent_peak = std::max(recent_peak, figures.bytes);
    site.allocated_bytes += size;
    ++site.allocations;
  }

  uint8_t site_of(const void* address) {
    const size_t own = sites.size() - 1;
    for (size_t tried = 0; tried < own; ++tried) {
      const size_t place = (reinterpret_cast<uintptr_t>(address) + tried) % own;
      if (sites[place].address == nullptr) sites[place].address = address;
      if (sites[place].address == address) return place + 1;
    }
    return sites.size();
  }

  [[gnu::noinline]] void note_new(void* start, size_t size, const void* address) {
    const Block block{size, site_of(address)};
    std::memset(start, unwritten, size);
    book.add(start, block);
    count(block, 1);
  }

  [[gnu::noinline]] void note_delete(const void* start) {
    const auto block = book.remove(start);
    if (!block) return;
    if (!releasing) return count(*block, -1);
    released_spare_bytes += spare_bytes_of(static_cast<const uint8_t*>(start), *block);
  }

  HeapFigures figures;
  int64_t recent_peak = 0;
  bool releasing = false;
  uint64_t released_spare_bytes = 0;
  SiteTable sites;
  const char* bypassing_function = nullptr;
  StaticSnapshot statics;
  BlockTable book;
};

namespace {

HeapMeter::State* running = nullptr;

/// Inlined, so that the return address is that of `operator new`.
[[gnu::always_inline]] inline void* admit(void* block, size_t size) {
  if (running != nullptr && block != nullptr) [[unlikely]] {
    running->note_new(block, size, __builtin_return_address(0));
  }
  return block;
}

void* or_throw(void* block) {
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

/// Not `aligned_alloc`, which heaptrack doesn't see once it is injected.
void* take_aligned(size_t size, std::align_val_t alignment) {
  void* block = nullptr;
  __real_posix_memalign(&block, std::max(static_cast<size_t>(alignment), sizeof block), size);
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

HeapMeter::HeapMeter() : state_(new(map_zeros(sizeof(State))) State) {
  running = state_;
  state_->statics.take();
}

HeapMeter::~HeapMeter() {
  running = nullptr;
  state_->book.unmap();
  state_->statics.unmap();
  munmap(state_, sizeof(State));
}

HeapFigures HeapMeter::figures() const { return state_->figures; }

const SiteTable& HeapMeter::sites() const { return state_->sites; }

int64_t HeapMeter::spare_bytes() const {
  uint64_t spare = state_->released_spare_bytes;
  state_->book.for_each(
      [&](const uint8_t* start, Block block) { spare += spare_bytes_of(start, block); });
  return static_cast<int64_t>(spare);
}

void HeapMeter::release_uncounted(const std::function<void()>& release) const {
  state_->releasing = true;
  release();
  state_->releasing = false;
}

Bypass HeapMeter::bypass() const {
  return {state_->bypassing_function, state_->statics.changed_bytes()};
}

int64_t HeapMeter::take_peak() const {
  return std::exchange(state_->recent_peak, state_->figures.bytes);
}

std::vector<LiveBlock> HeapMeter::live_blocks() const {
  const Pause pause;
  std::vector<LiveBlock> blocks;
  blocks.reserve(state_->figures.blocks);
  state_->book.for_each([&](const uint8_t* start, Block block) {
    blocks.push_back({reinterpret_cast<const std::byte*>(start), block.size});
  });
  return blocks;
}

HeapMeter::Pause::Pause() : paused_(std::exchange(running, nullptr)) {}

HeapMeter::Pause::~Pause() { running = paused_; }

HeapFigures operator-(const HeapFigures& figures, const HeapFigures& baseline) {
  return {figures.bytes - baseline.bytes,
          figures.blocks - baseline.blocks,
          figures.glibc_bytes - baseline.glibc_bytes,
          figures.jemalloc_bytes - baseline.jemalloc_bytes,
          figures.allocated_bytes - baseline.allocated_bytes,
          figures.allocations - baseline.allocations,
          figures.peak_bytes - baseline.peak_bytes,
          figures.jemalloc_allocated_bytes - baseline.jemalloc_allocated_bytes};
}

}  // namespace locbench

// Every form is defined: a preloaded jemalloc has its own of each, which would pass the meter by.

// NOLINTBEGIN(bugprone-macro-parentheses)
#define LOCBENCH_FORMS(take, give)                                                             \
  void* take(size_t size) {                                                                    \
    return locbench::or_throw(locbench::admit(__real_malloc(size), size));                     \
  }                                                                                            \
  void* take(size_t size, const std::nothrow_t&) noexcept {                                    \
    return locbench::admit(__real_malloc(size), size);                                         \
  }                                                                                            \
  void* take(size_t size, std::align_val_t alignment) {                                        \
    return locbench::or_throw(locbench::admit(locbench::take_aligned(size, alignment), size)); \
  }                                                                                            \
  void* take(size_t size, std::align_val_t alignment, const std::nothrow_t&) noexcept {        \
    return locbench::admit(locbench::take_aligned(size, alignment), size);                     \
  }                                                                                            \
  void give(void* block) noexcept { locbench::release(block); }                                \
  void give(void* block, size_t) noexcept { locbench::release(block); }                        \
  void give(void* block, const std::nothrow_t&) noexcept { locbench::release(block); }         \
  void give(void* block, std::align_val_t) noexcept { locbench::release(block); }              \
  void give(void* block, size_t, std::align_val_t) noexcept { locbench::release(block); }      \
  void give(void* block, std::align_val_t, const std::nothrow_t&) noexcept {                   \
    locbench::release(block);                                                                  \
  }
// NOLINTEND(bugprone-macro-parentheses)

LOCBENCH_FORMS(operator new, operator delete)
LOCBENCH_FORMS(operator new[], operator delete[])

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
