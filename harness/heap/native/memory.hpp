// A heap's blocks and their bytes, found by address.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

namespace locbench::native {

/// As it lies in a recording's file.
struct Block {
  uint64_t address;
  /// What the program asked for.
  uint64_t bytes : 40;
  uint64_t site : 24;

  uint64_t end() const { return address + bytes; }
};
static_assert(sizeof(Block) == 16);

inline constexpr uint64_t word = sizeof(uint64_t);
inline constexpr uint32_t no_block = UINT32_MAX;
inline constexpr uint64_t most_blocks = 1 << 28;
inline constexpr uint64_t most_sites = 1 << 24;
inline constexpr uint64_t largest_heap = uint64_t{64} << 30;

inline uint64_t number_in(const char* bytes, uint64_t size = sizeof(uint64_t)) {
  uint64_t number = 0;
  if (size == sizeof number) {
    std::memcpy(&number, bytes, sizeof number);
  } else {
    std::memcpy(&number, bytes, std::min(size, sizeof number));
  }
  return number;
}

/// It keeps each unit of memory that some block has a part of, in the order of their addresses.
class Memory {
 public:
  static constexpr uint64_t unit = 256;

  /// Consecutive units.
  struct Run {
    uint64_t address;
    uint64_t bytes;
  };

  Memory() = default;
  /// The blocks are in order, and don't overlap. Their bytes start as zeros. Throws InputError
  /// past a limit.
  explicit Memory(std::vector<Block> sorted);

  /// One after the other, they are `stored`.
  std::vector<Run> runs() const;
  std::span<char> stored() const { return {bytes_.get(), stored_bytes_}; }
  /// Each of the new blocks lies within an old one. The bytes stay, and `runs` no longer applies.
  void subdivide(std::vector<Block> sorted);
  /// Keeps only the blocks.
  void drop_bytes() { bytes_.reset(); }

  /// The block that has the byte, or that starts there.
  uint32_t block_at(uint64_t address) const {
    const Unit* own = unit_at(address);
    if (own == nullptr) return no_block;
    uint32_t at = own->first_block;
    while (at + 1 < blocks.size() && blocks[at + 1].address <= address) ++at;
    return address - blocks[at].address < std::max<uint64_t>(blocks[at].bytes, 1) ? at : no_block;
  }

  /// In `stored`, for an address in a block.
  uint64_t place_of(uint64_t address) const {
    return unit_at(address)->place * unit + address % unit;
  }
  const char* bytes_at(uint64_t address) const { return bytes_.get() + place_of(address); }

  std::vector<Block> blocks;

 private:
  struct Unit {
    uint32_t first_block = no_block;
    uint32_t place = 0;
  };
  /// Blocks that lie close together.
  struct Cluster {
    uint64_t first_unit;
    uint64_t units;
    uint64_t first_entry;
  };
  struct Unmap {
    size_t bytes;
    void operator()(char* start) const;
  };

  const Unit* unit_at(uint64_t address) const {
    const uint64_t number = address / unit;
    const auto after = std::ranges::upper_bound(clusters_, number, {}, &Cluster::first_unit);
    if (after == clusters_.begin() || number - after[-1].first_unit >= after[-1].units)
      return nullptr;
    const Unit& own = units_[after[-1].first_entry + number - after[-1].first_unit];
    return own.first_block != no_block ? &own : nullptr;
  }

  std::vector<Cluster> clusters_;
  std::vector<Unit> units_;
  size_t stored_bytes_ = 0;
  std::unique_ptr<char, Unmap> bytes_{nullptr, Unmap{0}};
};

/// The bytes that a Memory of these blocks stores.
uint64_t stored_bytes_of(std::span<const Block> sorted);

}  // namespace locbench::native
