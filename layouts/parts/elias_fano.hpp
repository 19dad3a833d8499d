// 64 values that never go down, in the code of Elias and Fano.
//
//   | high parts 128 | low parts, 64 of `low_width` bits |
//
// Value i sets the bit (its high part + i), so one `select` finds it. The low width is the least
// that keeps the high parts within two words.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "layouts/parts/packed_bits.hpp"

namespace locbench {

class EliasFano {
 public:
  static constexpr uint32_t size = 64;
  using Values = std::array<uint32_t, size>;

  /// Returns the low width.
  static uint8_t write(const Values& values, ByteWriter& out) {
    const uint32_t low_width = std::bit_width(values.back() / (size + 1));
    uint64_t first = 0;
    uint64_t both = 0;
    for (uint32_t i = 0; i < size; ++i) {
      const uint32_t place = (values[i] >> low_width) + i;
      const uint64_t bit = uint64_t{1} << place % 64;
      first |= place < 64 ? bit : 0;
      both ^= bit;
    }
    out.add(Highs{first, both ^ first});
    out.add_bits(values, low_width);
    return low_width;
  }

  EliasFano(const std::byte* bytes, uint32_t low_width) : bytes_(bytes), low_width_(low_width) {}

  [[gnu::always_inline]] uint32_t operator[](uint32_t i) const {
    const uint32_t in_first = std::popcount(load<uint64_t>(bytes_));
    const uint32_t word = i >= in_first;
    const uint32_t rank = i - (in_first & -word);
    return value(i, word * 64 + kernel::select(load<uint64_t>(bytes_, word), rank));
  }

  void unpack(Values& values) const {
    // A store to `values` might change this object, for all that the compiler knows.
    const EliasFano code = *this;
    uint32_t i = 0;
    for (const uint32_t word : {0, 1}) {
      for (auto bits = load<uint64_t>(bytes_, word); bits != 0; bits &= bits - 1, ++i) {
        values[i] = code.value(i, word * 64 + std::countr_zero(bits));
      }
    }
  }

  /// The first byte after the code.
  const std::byte* end() const { return bytes_ + sizeof(Highs) + size_t{size} / 8 * low_width_; }

 private:
  using Highs = std::array<uint64_t, 2>;

  uint32_t value(uint32_t i, uint32_t place) const {
    return (place - i) << low_width_ | load_bits(bytes_ + sizeof(Highs), i, low_width_);
  }

  const std::byte* bytes_;
  uint32_t low_width_;
};

}  // namespace locbench
