// The requested size and the site of each live block, found from its address. A header on the block
// would change the request, and a hash table would take more memory than a heap of small objects.
//
// Every 8 bytes of address have a cell. Where a metered block starts, its site is not 0, and its
// size is that of a small block, or 255 with the size in the 8 cells that follow.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "harness/measure/meters/mapping.hpp"

namespace locbench {

struct Block {
  uint64_t size;
  /// From 1.
  uint8_t site;
};

/// It starts as zeros: give it memory from `map_zeros`, and don't initialise it.
class BlockTable {
 public:
  void add(const void* start, Block block) {
    const size_t index = index_of(start);
    cell(index) = {static_cast<uint8_t>(std::min<uint64_t>(block.size, large)), block.site};
    for (size_t i = 0; block.size >= large && i < 8; ++i) {
      cell(index + 1 + i).size = block.size >> (8 * i);
    }
    Region& region = region_of(index);
    region.first = std::min(region.first, index % region_cells);
    region.end = std::max(region.end, index % region_cells + 1);
  }

  /// Nothing if the block was never added.
  std::optional<Block> remove(const void* start) {
    const size_t index = index_of(start);
    if (cell(index).site == 0) return std::nullopt;
    const Block block = at(index);
    cell(index) = {};
    return block;
  }

  /// Calls `visit` with the start of each live block, and the block, in order of address.
  void for_each(auto visit) {
    for (size_t place = 0; place < used_; ++place) {
      const Region region = regions_[place];
      for (size_t i = region.first; i < region.end; ++i) {
        if (region.cells[i].site == 0) continue;
        const size_t index = region.number * region_cells + i;
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        visit(reinterpret_cast<const uint8_t*>(8 * index), at(index));
      }
    }
  }

  void unmap() {
    for (const Region& region : std::span(regions_).first(used_))
      munmap(region.cells, region_cells * sizeof(Cell));
  }

 private:
  static constexpr uint8_t large = 255;
  /// A region covers 32 MiB of addresses. A larger one would waste address space under `ulimit -v`.
  static constexpr size_t region_cells = size_t{1} << 22;
  static constexpr size_t most_regions = 32768;

  struct Cell {
    uint8_t size;
    uint8_t site;
  };
  struct Region {
    size_t number;
    Cell* cells;
    /// The cells between which blocks have started.
    size_t first;
    size_t end;
  };

  static size_t index_of(const void* start) { return reinterpret_cast<uintptr_t>(start) / 8; }

  Region& region_of(size_t index) {
    const size_t number = index / region_cells;
    if (last_ < used_ && regions_[last_].number == number) return regions_[last_];
    Region* const end = regions_.data() + used_;
    Region* const found =
        std::ranges::lower_bound(regions_.data(), end, number, {}, &Region::number);
    if (found == end || found->number != number) {
      if (used_ == most_regions) throw std::bad_alloc();
      auto* cells = static_cast<Cell*>(map_zeros(region_cells * sizeof(Cell)));
      std::move_backward(found, end, end + 1);
      *found = {number, cells, region_cells, 0};
      ++used_;
    }
    last_ = found - regions_.data();
    return *found;
  }

  Cell& cell(size_t index) { return region_of(index).cells[index % region_cells]; }

  Block at(size_t index) {
    const Cell first = cell(index);
    if (first.size != large) return {first.size, first.site};
    uint64_t size = 0;
    for (size_t i = 0; i < 8; ++i) size |= uint64_t{cell(index + 1 + i).size} << (8 * i);
    return {size, first.site};
  }

  /// In order of address.
  std::array<Region, most_regions> regions_;
  size_t used_;
  size_t last_;
};

}  // namespace locbench
