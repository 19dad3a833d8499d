// The marks of 64 bytes of text, and the positions that follow from them and the block's start.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "layouts/parts/text_blocks.hpp"

namespace locbench {

/// A Position that an array can leave uninitialised.
struct BlockStart {
  uint32_t line;
  uint32_t column;

  constexpr Position position() const { return {Line{line}, Column{column}}; }
};

/// A block of ASCII without a CR.
struct PlainBlock {
  uint64_t lf;
  BlockStart start;
};

struct MarkedBlock {
  BlockMarks marks;
  BlockStart start;
};

/// One more than the whole ones, so that the end of the text has a block.
constexpr uint32_t block_count(std::string_view text) { return text.size() / block_size + 1; }

/// Bytes outside the text read as zero.
[[gnu::always_inline]] inline BlockMarks marks_at(std::string_view text, size_t base,
                                                  Encoding encoding) {
  const char* bytes = text.data() + base;
  std::array<char, BlockMarks::behind + block_size + BlockMarks::ahead> window;
  if (base == 0 || base + block_size + BlockMarks::ahead > text.size()) [[unlikely]] {
    const size_t behind = base == 0 ? 0 : BlockMarks::behind;
    window.fill(0);
    text.copy(&window[BlockMarks::behind - behind], behind + block_size + BlockMarks::ahead,
              base - behind);
    bytes = &window[BlockMarks::behind];
  }
  return kernel::mark(bytes, encoding == Encoding::utf16);
}

/// The position `bytes` into a block that begins at `start`, where a column is a byte.
constexpr Position after_bytes(BlockStart start, uint64_t line_ends, uint32_t bytes) {
  const uint64_t passed = line_ends & bits_below(bytes);
  const uint32_t carried = choose(passed == 0, start.column, 0);
  return {Line{start.line + std::popcount(passed)},
          Column{carried + bytes - static_cast<uint32_t>(std::bit_width(passed))}};
}

/// The same where a column is a character or half of a pair.
constexpr Position after_units(BlockStart start, BlockMarks marks, uint32_t bytes) {
  const BlockMarks passed{marks.breaks & bits_below(bytes), marks.characters & bits_below(bytes)};
  const uint64_t ends = passed.line_ends();
  const uint32_t carried = choose(ends == 0, start.column, 0);
  const auto line_start = std::bit_width(ends);
  return {Line{start.line + std::popcount(ends)},
          Column{carried + std::popcount(passed.characters >> line_start) +
                 std::popcount(passed.breaks >> line_start)}};
}

/// The start of the next block, where a column is a byte.
constexpr BlockStart pass_bytes(BlockStart start, uint64_t line_ends) {
  return {start.line + std::popcount(line_ends),
          choose(line_ends == 0, start.column, 0) + std::countl_zero(line_ends)};
}

constexpr BlockStart pass_units(BlockStart start, BlockMarks marks) {
  const uint64_t ends = marks.line_ends();
  // From the last line end on. That one is no character, and is taken out of the breaks.
  const auto from = std::bit_width(ends | 1) - 1;
  return {start.line + std::popcount(ends), choose(ends == 0, start.column, 0) +
                                                std::popcount(marks.characters >> from) +
                                                std::popcount((marks.breaks ^ ends) >> from)};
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
