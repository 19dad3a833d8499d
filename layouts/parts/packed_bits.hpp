// Bytes that hold structs at any alignment, and arrays of integers of any width up to 32 bits.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <span>
#include <utility>

#include "layouts/parts/text_blocks.hpp"
#include "layouts/records.hpp"

namespace locbench {

static_assert(std::endian::native == std::endian::little);

using PackedBytes = std::unique_ptr<std::byte[]>;

/// Entry `index` of an array of T.
template <class T>
T load(const std::byte* bytes, size_t index = 0) {
  T value;
  std::memcpy(&value, bytes + index * sizeof value, sizeof value);
  return value;
}

/// Entry `index` of an array of `width` bits each. It reads a whole word, so up to 8 bytes past it.
inline uint32_t load_bits(const std::byte* bytes, size_t index, uint32_t width) {
  const size_t bit = index * width;
  return load<uint64_t>(bytes + bit / 8) >> bit % 8 & bits_below(width);
}

/// Bytes that grow at their end. They stay below 4 GB, so that a place in them takes 32 bits.
class ByteWriter {
 public:
  /// What `load_bits` may read past the last array.
  static constexpr size_t slack = sizeof(uint64_t);

  uint32_t size() const { return size_; }

  template <class T>
  void add(const T& value) {
    std::memcpy(extend(sizeof value), &value, sizeof value);
  }

  /// Adds the writer's bytes, and returns where they begin.
  uint32_t add_all(const ByteWriter& other) {
    const uint32_t at = size_;
    std::copy_n(other.bytes_.get(), other.size_, extend(other.size_));
    return at;
  }

  /// Adds the lowest `width` bits of each value, and fills the last byte with zeros.
  void add_bits(std::span<const uint32_t> values, uint32_t width) {
    std::byte* next = extend((values.size() * width + 7) / 8);
    uint64_t word = 0;
    uint32_t filled = 0;
    for (const uint32_t value : values) {
      word |= (value & bits_below(width)) << filled;
      filled += width;
      std::memcpy(next, &word, sizeof word);
      next += filled / 8;
      word >>= filled / 8 * 8;
      filled %= 8;
    }
  }

  void reserve(size_t capacity) {
    if (capacity >= std::numeric_limits<uint32_t>::max()) {
      refuse_input("a file's packed locations take more than 4 GB");
    }
    PackedBytes larger = std::make_unique_for_overwrite<std::byte[]>(capacity + slack);
    std::copy_n(bytes_.get(), size_, larger.get());
    bytes_ = std::move(larger);
    capacity_ = capacity;
  }

  /// The bytes and their slack, with no room to spare.
  PackedBytes finish() && {
    if (!bytes_ || capacity_ != size_) reserve(size_);
    std::fill_n(bytes_.get() + size_, slack, std::byte{});
    return std::move(bytes_);
  }

 private:
  std::byte* extend(size_t count) {
    if (!bytes_ || size_ + count > capacity_) [[unlikely]] {
      constexpr size_t least = 1024;
      reserve(std::max({size_ + count, 2 * size_t{size_}, least}));
    }
    return bytes_.get() + std::exchange(size_, size_ + count);
  }

  PackedBytes bytes_;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
};

}  // namespace locbench
