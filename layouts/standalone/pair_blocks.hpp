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
//
// Copyright (c) 2026 The locbench authors. SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "vector.hpp"

namespace locbench::standalone {
inline namespace LOCBENCH_TARGET {

inline uint32_t load_little_endian(const uint8_t* bytes) {
  return uint32_t{bytes[0]} | uint32_t{bytes[1]} << 8 | uint32_t{bytes[2]} << 16 |
         uint32_t{bytes[3]} << 24;
}

inline void store_little_endian(uint8_t* bytes, uint32_t number) {
#if LOCBENCH_GNU && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
  std::memcpy(bytes, &number, sizeof number);
#else
  for (uint32_t i = 0; i < 4; ++i) bytes[i] = static_cast<uint8_t>(number >> 8 * i);
#endif
}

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
  /// The sum over all blocks before this one.
  uint32_t base;
  uint32_t place : 30;
  uint32_t width_log : 2;

  LOCBENCH_ATTRIBUTE(always_inline) PairSums at(uint32_t pair, const uint8_t* excesses) const {
    const NibbleSums nibbles = fastest::sum_nibbles(codes, pair + 1);
    const uint8_t* const middle = excesses + place;
    const auto mask = static_cast<uint32_t>((uint64_t{1} << (8 << width_log)) - 1);
    // The sum of no excesses is 0. A branch on that would be mispredicted.
    const auto load = [mask](const uint8_t* bytes, uint32_t count) {
      return load_little_endian(bytes) & mask & (0 - uint32_t{count != 0});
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
  List<uint8_t> bytes;
  size_t size = PairBlock::padding;
};

class PairWriter {
 public:
  /// With `sizes_advance`, the next block's base counts the sizes as well as the steps.
  explicit PairWriter(bool sizes_advance) : sizes_advance_(sizes_advance) {}

  uint32_t count() const { return count_; }
  const List<PairBlock>& blocks() const { return blocks_; }

  void add(uint32_t step, uint32_t size, Excesses& out) {
    const uint32_t number = count_++;
    steps_[number % batch] = step;
    sizes_[number % batch] = size;
    if (LOCBENCH_EXPECT((number + 1) % batch == 0, 0)) write(batch, out);
  }

  void clear() {
    count_ = base_ = 0;
    blocks_.clear();
  }

  /// Writes what is left, and fills the last block with zeros.
  void finish(Excesses& out) {
    const uint32_t used = count_ % batch;
    std::fill(steps_ + used, steps_ + batch, 0);
    std::fill(sizes_ + used, sizes_ + batch, 0);
    if (used > 0) write(used, out);
  }

 private:
  static constexpr uint32_t pairs = PairBlock::pairs;
  /// Several blocks are written at once, since the branch that starts them is mispredicted.
  static constexpr uint32_t batch = 8 * pairs;
  static constexpr uint32_t last_place = (1U << 30) - 1;

  LOCBENCH_ATTRIBUTE(noinline) void write(uint32_t count, Excesses& out) {
    const size_t needed = out.size + sizeof steps_ + sizeof sizes_ + 4 * PairBlock::padding;
    if (needed > last_place || count_ > INT32_MAX) std::abort();
    if (needed > out.bytes.size()) out.bytes.resize(2 * needed);
    if (blocks_.empty()) blocks_.reserve(batch / pairs);
    for (uint32_t first = 0; first < count; first += pairs) {
      blocks_.push_back(encode(steps_ + first, sizes_ + first, out));
    }
  }

  PairBlock encode(const uint32_t* steps, const uint32_t* sizes, Excesses& out) {
    PairBlock block{};
    uint32_t of_steps = 0, of_sizes = 0, bits = 0, advance = 0;
    const uint32_t advancing = sizes_advance_ ? UINT32_MAX : 0;
    for (uint32_t i = 0; i < pairs; ++i) {
      const uint32_t step = std::min(steps[i], 15U), size = std::min(sizes[i], 15U);
      block.codes[i] = static_cast<uint8_t>(step | size << 4);
      of_steps += steps[i] - step;
      of_sizes += sizes[i] - size;
      bits |= (steps[i] - step) | (sizes[i] - size);
      advance += steps[i] + (sizes[i] & advancing);
    }
    block.base = std::exchange(base_, base_ + advance);
    bits |= of_steps | of_sizes;
    const uint32_t width_log = uint32_t{bits > UINT8_MAX} + uint32_t{bits > UINT16_MAX};
    // Writes a sum for each of `marks`. It writes four at a time, needed or not, since a loop over
    // the marks would be mispredicted in most blocks.
    const auto store = [&](uint32_t marks, auto next_sum) {
      uint8_t* next = &out.bytes[out.size];
      out.size += count_ones(marks) << width_log;
      while (marks != 0) {
        LOCBENCH_UNROLL_4
        for (int i = 0; i < 4; ++i, next += 1 << width_log)
          store_little_endian(next, next_sum(marks));
      }
    };
    const FullNibbles full = fastest::full_nibbles(block.codes);
    store(full.lows, [&](uint32_t& marks) {
      const uint32_t last = highest_one(marks | 1);
      marks &= ~(1U << last);
      return std::exchange(of_steps, of_steps - (steps[last] - 15));
    });
    block.place = static_cast<uint32_t>(out.size) & last_place;
    block.width_log = width_log & 3;
    store(full.highs, [&, sum = 0U](uint32_t& marks) mutable {
      sum += sizes[lowest_one(marks | 1U << 31)] - 15;
      marks &= marks - 1;
      return sum;
    });
    return block;
  }

  uint32_t steps_[batch] = {};
  uint32_t sizes_[batch] = {};
  uint32_t count_ = 0;
  uint32_t base_ = 0;
  bool sizes_advance_;
  List<PairBlock> blocks_;
};

}  // namespace LOCBENCH_TARGET
}  // namespace locbench::standalone
