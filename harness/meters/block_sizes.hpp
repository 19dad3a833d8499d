// The requested size of each live block, found from its address. A header on the block would change
// the request, and a hash table would take more memory than a heap of small objects.
//
// Every 8 bytes of address have one cell of a byte: 0 where no metered block starts, the size plus
// one for a small block, or 255 with the size in the 8 cells that follow.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "harness/meters/mapping.hpp"

namespace locbench {

/// It starts as zeros: give it memory from `map_zeros`, and don't initialise it.
class BlockSizes {
 public:
  void add(const void* block, uint64_t size) {
    cell(block, 0) = size + 1 < large ? size + 1 : large;
    if (size + 1 < large) return;
    for (size_t i = 0; i < 8; ++i) cell(block, i + 1) = size >> (8 * i);
  }

  /// Nothing if the block was never added.
  std::optional<uint64_t> remove(const void* block) {
    const uint8_t code = std::exchange(cell(block, 0), 0);
    if (code == 0) return std::nullopt;
    if (code != large) return code - 1;
    uint64_t size = 0;
    for (size_t i = 0; i < 8; ++i)
      size |= uint64_t{std::exchange(cell(block, i + 1), 0)} << (8 * i);
    return size;
  }

  void unmap() {
    for (uint8_t* region : regions_) {
      if (region != nullptr) munmap(region, region_cells);
    }
  }

 private:
  static constexpr uint8_t large = 255;
  static constexpr size_t region_cells = size_t{1} << 27;
  static constexpr size_t all_cells = (size_t{1} << 48) / 8;

  uint8_t& cell(const void* block, size_t further) {
    const size_t index = (reinterpret_cast<uintptr_t>(block) / 8 + further) % all_cells;
    uint8_t*& region = regions_[index / region_cells];
    if (region == nullptr) region = static_cast<uint8_t*>(map_zeros(region_cells));
    return region[index % region_cells];
  }

  std::array<uint8_t*, all_cells / region_cells> regions_;
};

}  // namespace locbench
