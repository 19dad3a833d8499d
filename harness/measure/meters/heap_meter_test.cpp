#include "harness/measure/meters/heap_meter.hpp"

#include <cstring>
#include <new>

#include <gtest/gtest.h>
#include <malloc.h>

#include "harness/advice/objects.hpp"
#include "harness/measure/meters/allocator.hpp"

namespace locbench {
namespace {

/// A call of the function itself, which the compiler may not leave out as it may a new-expression.
void* take(size_t size) { return operator new(size); }

TEST(HeapMeter, GivesTheFiguresWorkedOutByHand) {
  const HeapMeter meter;
  void* small = take(1);
  void* brief = take(3000);
  void* middle = take(25);
  operator delete(brief);
  void* large = take(254);
  const HeapFigures figures = meter.figures();
  for (void* block : {small, middle, large}) operator delete(block);
  const HeapFigures after = meter.figures();
  EXPECT_EQ(figures, (HeapFigures{.bytes = 280,
                                  .blocks = 3,
                                  .glibc_bytes = 32 + 48 + 272,
                                  .jemalloc_bytes = 8 + 32 + 256,
                                  .allocated_bytes = 3280,
                                  .allocations = 4,
                                  .peak_bytes = 3026,
                                  .jemalloc_allocated_bytes = 8 + 3072 + 32 + 256}));
  EXPECT_EQ(after, (HeapFigures{.allocated_bytes = 3280,
                                .allocations = 4,
                                .peak_bytes = 3026,
                                .jemalloc_allocated_bytes = 3368}));
}

TEST(HeapMeter, RemembersEverySize) {
  const HeapMeter meter;
  for (size_t size = 0; size < size_t{1} << 28; size += 1 + size / 300 * size / 2) {
    void* block = take(size);
    const int64_t held = meter.figures().bytes;
    operator delete(block);
    ASSERT_EQ(held, size);
    ASSERT_EQ(meter.figures().bytes, 0);
    ASSERT_EQ(meter.figures().blocks, 0);
  }
}

TEST(HeapMeter, CountsEveryFormOfNew) {
  constexpr std::align_val_t alignment{256};
  const HeapMeter meter;
  void* array = operator new[](10);
  void* quiet = operator new(20, std::nothrow);
  void* aligned = operator new(40, alignment);
  void* aligned_array = operator new[](80, alignment, std::nothrow);
  const int64_t bytes = meter.figures().bytes;
  const auto address = reinterpret_cast<uintptr_t>(aligned);
  operator delete[](array);
  operator delete(quiet, std::nothrow);
  operator delete(aligned, alignment);
  operator delete[](aligned_array, alignment);
  EXPECT_EQ(meter.figures().bytes, 0);
  EXPECT_EQ(meter.bypass().function, nullptr);
  EXPECT_EQ(bytes, 150);
  EXPECT_EQ(address % 256, 0);
}

TEST(HeapMeter, GivesNoCreditForFreeingAnOlderBlock) {
  void* older = take(1000);
  const HeapMeter meter;
  operator delete(older);
  EXPECT_EQ(meter.figures(), HeapFigures{});
}

TEST(HeapMeter, FindsTheSpareEndOfEachLiveBlock) {
  const HeapMeter meter;
  const auto used = [](size_t size, size_t written) { return std::memset(take(size), 0, written); };
  const std::array blocks{used(1000, 400), used(64, 0), used(32, 28), used(1 << 20, 1 << 19)};
  operator delete(used(500, 100));
  const int64_t spare = meter.spare_bytes();
  for (void* block : blocks) operator delete(block);
  EXPECT_EQ(spare, 600 + 64 + (1 << 19));
}

TEST(Footprint, IsWhatGlibcSpends) {
  for (size_t size = 0; size < 5000; size += 1 + size / 64) {
    // A block cut from a hole may keep the hole's rest, so the least of many is taken.
    std::array<void*, 64> blocks{};
    size_t least = SIZE_MAX;
    for (void*& block : blocks) {
      block = take(size);
      least = std::min(least, malloc_usable_size(block) + 8);
    }
    for (void* block : blocks) operator delete(block);
    ASSERT_EQ(glibc_footprint(size), least) << size;
  }
}

TEST(Footprint, KnowsWhoOwnsMalloc) {
  EXPECT_TRUE(malloc_is(Allocator::glibc));
  EXPECT_FALSE(malloc_is(Allocator::jemalloc));
}

}  // namespace
}  // namespace locbench
