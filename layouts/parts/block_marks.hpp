// All that lines and columns need to know of 64 bytes of text, in two bits a byte. Whatever moves a
// position is marked on its last byte, so an offset inside a character or a CRLF has not passed it.
//
//   the last byte of     a line end   a character   one of two UTF-16 units   nothing
//   `breaks`                  1            0                    1                0
//   `characters`              0            1                    1                0
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "layouts/parts/text_blocks.hpp"

namespace locbench {

struct BlockMarks {
  uint64_t breaks = 0;
  uint64_t characters = 0;

  /// Of ASCII without a CR.
  static constexpr BlockMarks plain(uint64_t lf) { return {lf, ~lf}; }

  constexpr uint64_t line_ends() const { return breaks & ~characters; }
  constexpr uint64_t last_bytes() const { return breaks | characters; }
};

/// Bit i says whether a four-byte character ends on `bytes[i]`, for i below 3. It began before
/// them.
inline uint64_t pairs_carried(const char* bytes) {
  uint32_t before = 0;
  std::memcpy(&before, bytes - sizeof before, sizeof before);
  const uint32_t leads = ((before >> 4 & 0x0F0F0F00) + 0x01010100) & 0x10101000;
  return leads * 0x00020408 >> 29;
}

[[gnu::always_inline]] inline BlockMarks marks_at(std::string_view text, size_t base,
                                                  const ByteMasks& masks, Encoding encoding) {
  const size_t next = base + block_size;
  const uint64_t goes_on = next < text.size() && is_continuation(text[next]);
  const uint64_t last = ~(masks.continuation >> 1 | goes_on << 63);
  uint64_t pairs = 0;
  if (encoding == Encoding::utf16) {
    pairs = masks.astral_lead << 3 | (base == 0 ? 0 : pairs_carried(text.data() + base));
  }
  return {line_ends(text, base, masks) | pairs, last & ~(masks.lf | masks.cr)};
}

/// The position `bytes` into a block that begins at `start`, where a column is a byte.
constexpr Position after_bytes(Position start, uint64_t line_ends, uint32_t bytes) {
  const uint64_t passed = line_ends & bits_below(bytes);
  const uint32_t carried = choose(passed == 0, raw(start.column), 0);
  return {Line{raw(start.line) + std::popcount(passed)},
          Column{carried + bytes - static_cast<uint32_t>(std::bit_width(passed))}};
}

/// The same where a column is a character or half of a pair.
constexpr Position after_units(Position start, BlockMarks marks, uint32_t bytes) {
  const BlockMarks passed{marks.breaks & bits_below(bytes), marks.characters & bits_below(bytes)};
  const uint64_t ends = passed.line_ends();
  const uint32_t carried = choose(ends == 0, raw(start.column), 0);
  const auto line_start = std::bit_width(ends);
  return {Line{raw(start.line) + std::popcount(ends)},
          Column{carried + std::popcount(passed.characters >> line_start) +
                 std::popcount(passed.breaks >> line_start)}};
}

/// A byte of the character that `units` units stand before, counting from the byte `from`. It is 64
/// or more if the block has none.
inline uint32_t byte_of_unit(BlockMarks marks, uint32_t from, uint32_t units) {
  const uint64_t pairs = (marks.breaks & marks.characters) >> from;
  // A pair's first unit is marked one byte early, which falls off where the pair ends on byte 0.
  units -= std::min<uint32_t>(units, pairs & 1);
  if (units >= block_size) return block_size;
  return from + kernel::select(marks.characters >> from | pairs >> 1, units);
}

}  // namespace locbench
