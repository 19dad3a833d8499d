// Pairs of 32-bit numbers that are mostly small, in about 1.4 bytes a pair, with their running
// sums. It is a part of span_table.hpp.
//
//   block of 32 pairs | each pair: step 4, size 4 | base 32 | place 30 | log of width 2 |
//   excesses          | of the steps, last first | of the sizes |     they meet at the block's
//   place
//
// A number of 15 or more is stored as 15, and the rest is its excess. Excesses are stored as
// running sums, of 1, 2 or 4 bytes each. So the sum up to any pair is one vector sum and one load.
// All sums wrap around, so a negative number is right too, and only costs more.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "vector.hpp"

namespace locbench::standalone {

/// One pair's size, and the sums over its block's pairs up to and including it.
struct PairSums {
  uint32_t size;
  uint32_t steps;
  uint32_t sizes;
};

struct PairBlock {
  static constexpr uint32_t pairs = 32;
  /// The excesses start and end with this many spare bytes, since each is read as 4 bytes.
  static constexpr size_t padding = 8;

  uint8_t codes[pairs];
  /// Whatever the sums start from.
  uint32_t base;
  uint32_t place : 30;
  uint32_t width_log : 2;

  [[gnu::always_inline]] PairSums at(uint32_t pair, const uint8_t* excesses) const {
    const NibbleSums nibbles = vector::sum_nibbles(codes, pair + 1);
    const uint8_t* const middle = excesses + place;
    const auto mask = static_cast<uint32_t>((uint64_t{1} << (8 << width_log)) - 1);
    // The sum of no excesses is 0. A branch on that would be mispredicted.
    const auto load = [mask](const uint8_t* bytes, uint32_t count) {
      return (uint32_t{bytes[0]} | uint32_t{bytes[1]} << 8 | uint32_t{bytes[2]} << 16 |
              uint32_t{bytes[3]} << 24) &
             mask & (0 - uint32_t{count != 0});
    };
    const auto of_sizes = [&](uint32_t count) {
      return load(middle - (1 << width_log) + (count << width_log), count);
    };
    const uint32_t size = codes[pair] / 16U;
    const uint32_t sizes = of_sizes(nibbles.full_highs);
    return {size + sizes - of_sizes(nibbles.full_highs - (size + 1) / 16),
            nibbles.low + load(middle - (nibbles.full_lows << width_log), nibbles.full_lows),
            nibbles.high + sizes};
  }
};
static_assert(sizeof(PairBlock) == 40);

/// The excesses of all of a table's blocks, while they are written.
struct Excesses {
  std::vector<uint8_t> bytes;
  size_t size = PairBlock::padding;
};

class PairWriter {
 public:
  uint32_t count() const { return count_; }
  const std::vector<PairBlock>& blocks() const { return blocks_; }

  /// Says whether the block is now full, and must be written.
  bool add(uint32_t step, uint32_t size) {
    steps_[count_ % pairs] = step;
    sizes_[count_ % pairs] = size;
    return ++count_ % pairs == 0;
  }

  /// `next_base` is for the block after this one.
  [[gnu::noinline]] void write(uint32_t next_base, Excesses& out) {
    PairBlock block{};
    block.base = base_;
    base_ = next_base;
    uint32_t of_steps = 0, of_sizes = 0, bits = 0;
    for (uint32_t i = 0; i < pairs; ++i) {
      const uint32_t step = std::min(steps_[i], 15U), size = std::min(sizes_[i], 15U);
      block.codes[i] = static_cast<uint8_t>(step | size << 4);
      of_steps += steps_[i] - step;
      of_sizes += sizes_[i] - size;
      bits |= (steps_[i] - step) | (sizes_[i] - size);
    }
    bits |= of_steps | of_sizes;
    const uint32_t width_log = uint32_t{bits > UINT8_MAX} + uint32_t{bits > UINT16_MAX};
    uint8_t* next = room_for_a_block(out);
    const auto store = [&](uint32_t sum) {
      const uint8_t bytes[] = {static_cast<uint8_t>(sum), static_cast<uint8_t>(sum >> 8),
                               static_cast<uint8_t>(sum >> 16), static_cast<uint8_t>(sum >> 24)};
      std::memcpy(next, bytes, sizeof bytes);
      next += 1 << width_log;
    };
    FullNibbles full = vector::full_nibbles(block.codes);
    while (full.lows != 0) {
      const uint32_t last = highest_one(full.lows);
      store(of_steps);
      of_steps -= steps_[last] - 15;
      full.lows ^= 1U << last;
    }
    block.place = static_cast<uint32_t>(next - out.bytes.data()) & last_place;
    block.width_log = width_log & 3;
    for (uint32_t sum = 0; full.highs != 0; full.highs &= full.highs - 1) {
      store(sum += sizes_[lowest_one(full.highs)] - 15);
    }
    out.size = static_cast<size_t>(next - out.bytes.data());
    blocks_.push_back(block);
  }

  /// Writes the last block, if it is not full.
  void finish(Excesses& out) {
    const uint32_t used = count_ % pairs;
    if (used == 0) return;
    std::fill(steps_ + used, steps_ + pairs, 0);
    std::fill(sizes_ + used, sizes_ + pairs, 0);
    write(0, out);
  }

 private:
  static constexpr uint32_t pairs = PairBlock::pairs;
  static constexpr uint32_t last_place = (1U << 30) - 1;

  uint8_t* room_for_a_block(Excesses& out) {
    const size_t needed = out.size + sizeof steps_ + sizeof sizes_ + PairBlock::padding;
    if (needed > last_place || blocks_.size() + 2 > UINT32_MAX / pairs) std::abort();
    if (needed > out.bytes.size()) out.bytes.resize(2 * needed);
    if (blocks_.empty()) blocks_.reserve(16);
    return &out.bytes[out.size];
  }

  uint32_t steps_[pairs] = {};
  uint32_t sizes_[pairs] = {};
  uint32_t count_ = 0;
  uint32_t base_ = 0;
  std::vector<PairBlock> blocks_;
};

}  // namespace locbench::standalone
