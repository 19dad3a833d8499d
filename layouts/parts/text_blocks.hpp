// Text as 64-byte blocks of bit masks. Every layout and index that scans text does it through these
// functions, so that none wins by a better scanner. None reads past the text.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

#include "layouts/parts/kernel.hpp"
#include "layouts/position.hpp"

namespace locbench {

inline constexpr uint32_t block_size = 64;

/// The lowest `count` bits, for a count below 64.
constexpr uint64_t bits_below(uint32_t count) { return (uint64_t{1} << count) - 1; }

/// `?:` for a condition that no predictor could learn. A compiler is free to branch on the
/// operator.
constexpr uint32_t choose(bool condition, uint32_t yes, uint32_t no) {
  return no ^ ((yes ^ no) & -uint32_t{condition});
}

constexpr bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

/// The 64 bytes from `base`, which is at most the text's size. Bytes past the end read as zero.
[[gnu::always_inline]] inline ByteMasks masks_at(std::string_view text, size_t base) {
  const char* bytes = text.data() + base;
  std::array<char, block_size> tail;
  if (base + block_size > text.size()) [[unlikely]] {
    tail.fill(0);
    text.copy(tail.data(), tail.size(), base);
    bytes = tail.data();
  }
  return kernel::classify(bytes);
}

/// Marks the last byte of each line end in the block at `base`.
inline uint64_t line_ends(std::string_view text, size_t base, const ByteMasks& masks) {
  if (masks.cr == 0) [[likely]] {
    return masks.lf;
  }
  const size_t next = base + block_size;
  const uint64_t lf_follows = masks.lf >> 1 | uint64_t{next < text.size() && text[next] == '\n'}
                                                  << 63;
  return masks.lf | (masks.cr & ~lf_follows);
}

/// The code units of the characters that begin in the marked bytes.
inline uint32_t units_in(const ByteMasks& masks, uint64_t bytes, Encoding encoding) {
  if ((masks.non_ascii & bytes) == 0 || encoding == Encoding::utf8) return std::popcount(bytes);
  return std::popcount(bytes & ~masks.continuation) +
         (encoding == Encoding::utf16 ? std::popcount(bytes & masks.astral_lead) : 0);
}

/// The start of the character or CRLF that `offset` is in, and never a place before the first
/// column.
inline uint32_t snap(std::string_view text, uint32_t offset) {
  if (offset < text.size()) {
    while (is_continuation(text[offset])) --offset;
    if (text[offset] == '\n' && offset > 0 && text[offset - 1] == '\r') --offset;
  }
  return offset == 0 ? byte_order_mark_size(text) : offset;
}

/// The bytes of the block at `base` that lie before `end`, which is past `base`.
constexpr uint64_t bytes_before(size_t base, size_t end) {
  return end - base >= block_size ? ~uint64_t{0} : bits_below(end - base);
}

/// The code units from one snapped offset to another.
inline uint32_t units_between(std::string_view text, uint32_t from, uint32_t to,
                              Encoding encoding) {
  if (encoding == Encoding::utf8) return to - from;
  uint32_t units = 0;
  for (size_t base = from; base < to; base += block_size) {
    units += units_in(masks_at(text, base), bytes_before(base, to), encoding);
  }
  return units;
}

/// The position of `to`, given that of `from`. Both are snapped. Only the last line is decoded.
inline Position advance(std::string_view text, uint32_t from, uint32_t to, Position known,
                        Encoding encoding) {
  uint32_t lines = 0;
  uint32_t line_start = from;
  for (size_t base = from; base < to; base += block_size) {
    const uint64_t ends = line_ends(text, base, masks_at(text, base)) & bytes_before(base, to);
    lines += std::popcount(ends);
    line_start = choose(ends != 0, base + std::bit_width(ends), line_start);
  }
  const uint32_t carried = choose(lines == 0, raw(known.column), 0);
  return {Line{raw(known.line) + lines},
          Column{carried + units_between(text, line_start, to, encoding)}};
}

/// The snapped offset of `wanted`, given a snapped offset `from` whose position is not after it.
inline uint32_t seek(std::string_view text, uint32_t from, Position known, Position wanted,
                     Encoding encoding) {
  size_t base = from;
  uint32_t units = raw(wanted.column) - raw(known.column);
  for (uint32_t lines = raw(wanted.line) - raw(known.line); lines > 0;) {
    if (base >= text.size()) return text.size();
    const uint64_t ends = line_ends(text, base, masks_at(text, base));
    const uint32_t passed = std::min<uint32_t>(lines, std::popcount(ends));
    lines -= passed;
    base += lines == 0 ? kernel::select(ends, passed - 1) + 1 : block_size;
    units = raw(wanted.column);
  }
  for (; base < text.size(); base += block_size) {
    const ByteMasks masks = masks_at(text, base);
    const uint32_t content =
        std::min<size_t>(std::countr_zero(masks.lf | masks.cr), text.size() - base);
    const uint64_t bytes = content == block_size ? ~uint64_t{0} : bits_below(content);
    const uint32_t held = units_in(masks, bytes, encoding);
    if (units < held) {
      if ((masks.non_ascii & bytes) == 0) return base + units;
      // A character's second UTF-16 unit is marked on its second byte, which may be in the next
      // block.
      uint64_t marks = encoding == Encoding::utf8 ? bytes : ~masks.continuation;
      if (encoding == Encoding::utf16) marks |= masks.astral_lead << 1;
      return snap(text, base + (units < block_size ? kernel::select(marks, units) : block_size));
    }
    if (content < block_size) return base + content;
    units -= held;
  }
  return text.size();
}

/// Gives `visit` the LF mask of each whole block from the text's start, for as long as the blocks
/// are ASCII without a CR. Returns how many bytes that was.
template <class Visit>
size_t scan_plain(std::string_view text, Visit visit) {
  size_t base = 0;
  for (const size_t end = text.size() - text.size() % block_size; base < end; base += block_size) {
    const ByteMasks masks = kernel::classify(text.data() + base);
    if (!masks.plain) break;
    visit(masks.lf);
  }
  return base;
}

/// What one pass over a text finds.
struct TextSummary {
  uint32_t lines = 1;
  bool ascii = true;
  bool has_cr = false;
};

inline TextSummary summarise(std::string_view text) {
  uint32_t lines = 1;
  uint64_t non_ascii = 0;
  uint64_t cr = 0;
  const size_t plain = scan_plain(text, [&](uint64_t lf) { lines += std::popcount(lf); });
  for (size_t base = plain; base < text.size(); base += block_size) {
    const ByteMasks masks = masks_at(text, base);
    lines += std::popcount(line_ends(text, base, masks));
    non_ascii |= masks.non_ascii;
    cr |= masks.cr;
  }
  return {lines, non_ascii == 0, cr != 0};
}

/// The byte offset at which each of the text's `lines` has its first column.
inline std::vector<uint32_t> line_starts(std::string_view text, uint32_t lines) {
  std::vector<uint32_t> starts(lines);
  uint32_t* next = starts.data();
  const uint32_t* const end = next + lines;
  *next++ = byte_order_mark_size(text);
  for (size_t base = 0; base < text.size(); base += block_size) {
    uint64_t ends = line_ends(text, base, masks_at(text, base));
    uint32_t* const after = next + std::popcount(ends);
    // Four at a time, needed or not: a loop over the bits would be mispredicted in most blocks.
    if (end - next >= 4) [[likely]] {
      for (int i = 0; i < 4; ++i, ends &= ends - 1) *next++ = base + std::countr_zero(ends) + 1;
    }
    for (; ends != 0; ends &= ends - 1) *next++ = base + std::countr_zero(ends) + 1;
    next = after;
  }
  return starts;
}

}  // namespace locbench
