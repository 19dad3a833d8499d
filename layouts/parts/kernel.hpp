// All the vector code of locbench: a portable path, and an AVX2 and BMI2 one that gives the same
// answers. `kernel` names the faster of those that the compiler's target allows.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#if defined(__AVX2__) && defined(__BMI2__)
#include <immintrin.h>
#endif

#include "layouts/standalone/vector.hpp"

namespace locbench {

/// Bit i describes byte i of 64. What a caller doesn't read is not computed.
struct ByteMasks {
  uint64_t lf = 0;
  uint64_t cr = 0;
  uint64_t non_ascii = 0;
  uint64_t continuation = 0;  ///< 10xxxxxx
  uint64_t astral_lead = 0;   ///< 11110xxx: two UTF-16 units
  /// Whether `cr` and `non_ascii` are both 0, in fewer steps than they take.
  bool plain = true;

  bool operator==(const ByteMasks&) const = default;
};

/// All that lines and columns need to know of 64 bytes. Whatever moves a position is marked on its
/// last byte, so an offset inside a character or a CRLF has not passed it.
///
///   the last byte of   a line end   a character   a pair of UTF-16 units   nothing
///   `breaks`                1            0                  1                 0
///   `characters`            0            1                  1                 0
struct BlockMarks {
  /// How many bytes before and after the 64 are read to find the marks.
  static constexpr uint32_t behind = 3;
  static constexpr uint32_t ahead = 1;

  uint64_t breaks;
  uint64_t characters;

  /// Of ASCII without a CR.
  static constexpr BlockMarks plain(uint64_t lf) { return {lf, ~lf}; }

  constexpr uint64_t line_ends() const { return breaks & ~characters; }
  constexpr uint64_t last_bytes() const { return breaks | characters; }
  bool operator==(const BlockMarks&) const = default;
};

/// A set of bytes that holds all of the non-ASCII ones or none.
struct ByteSet {
  /// Bit h of row l is the byte 16 h + l.
  std::array<uint8_t, 16> rows{};
  bool non_ascii = false;

  constexpr void add(char ascii) { rows[ascii & 15] |= 1U << (ascii >> 4); }
  constexpr void remove(char ascii) { rows[ascii & 15] &= ~(1U << (ascii >> 4)); }
  constexpr bool has(char byte) const {
    const auto value = static_cast<uint8_t>(byte);
    return value < 128 ? ((rows[value & 15] >> (value >> 4)) & 1) != 0 : non_ascii;
  }
};

namespace portable {

inline constexpr std::string_view name = "portable";

inline ByteMasks classify(const char* bytes) {
  static_assert(std::endian::native == std::endian::little);
  constexpr uint64_t ones = 0x0101010101010101;
  // Gathers the top bit of each byte.
  const auto tops = [](uint64_t word) { return (word & ones * 0x80) * 0x02040810204081 >> 56; };
  const auto zeros = [&](uint64_t word) {
    return tops(~(((word & ones * 0x7F) + ones * 0x7F) | word));
  };
  ByteMasks masks;
  for (uint32_t at = 0; at < 64; at += 8) {
    uint64_t word = 0;
    std::memcpy(&word, bytes + at, sizeof word);
    masks.lf |= zeros(word ^ ones * '\n') << at;
    masks.cr |= zeros(word ^ ones * '\r') << at;
    masks.non_ascii |= tops(word) << at;
    masks.continuation |= tops(word & ~(word << 1)) << at;
    masks.astral_lead |= tops(word & word << 1 & word << 2 & word << 3) << at;
  }
  masks.plain = (masks.cr | masks.non_ascii) == 0;
  return masks;
}

/// Without `pairs`, a character beyond the basic plane is marked like any other.
inline BlockMarks mark(const char* bytes, bool pairs) {
  const ByteMasks here = classify(bytes);
  const ByteMasks next = classify(bytes + BlockMarks::ahead);
  const uint64_t astral = pairs ? classify(bytes - BlockMarks::behind).astral_lead : 0;
  return {here.lf | (here.cr & ~next.lf) | astral, ~(here.lf | here.cr | next.continuation)};
}

/// The first byte outside the set. There is one, and 31 readable bytes follow it.
inline const char* skip(const ByteSet& set, const char* bytes) {
  while (set.has(*bytes)) ++bytes;
  return bytes;
}

/// The place of the set bit that has `rank` set bits below it, or 64. `rank` is below 64.
inline uint32_t select(uint64_t bits, uint32_t rank) { return standalone::nth_one(bits, rank); }

}  // namespace portable

#if defined(__AVX2__) && defined(__BMI2__)
namespace avx2 {

inline constexpr std::string_view name = "avx2";

inline __m256i load(const void* bytes) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(bytes));
}

inline uint32_t tops(__m256i bytes) { return static_cast<uint32_t>(_mm256_movemask_epi8(bytes)); }

inline uint64_t tops(__m256i low, __m256i high) { return tops(low) | uint64_t{tops(high)} << 32; }

// Each of these answers in the top bit of a byte.
inline __m256i is_lf(__m256i v) { return _mm256_cmpeq_epi8(v, _mm256_set1_epi8('\n')); }
inline __m256i is_cr(__m256i v) { return _mm256_cmpeq_epi8(v, _mm256_set1_epi8('\r')); }
inline __m256i continues(__m256i v) { return _mm256_cmpgt_epi8(_mm256_set1_epi8(-64), v); }
inline __m256i leads_astral(__m256i v) { return _mm256_subs_epu8(v, _mm256_set1_epi8(0x70)); }

inline ByteMasks classify(const char* bytes) {
  const __m256i low = load(bytes);
  const __m256i high = load(bytes + 32);
  return {
      .lf = tops(is_lf(low), is_lf(high)),
      .cr = tops(is_cr(low), is_cr(high)),
      .non_ascii = tops(low, high),
      .continuation = tops(continues(low), continues(high)),
      .astral_lead = tops(leads_astral(low), leads_astral(high)),
      .plain = tops(low | high | is_cr(low) | is_cr(high)) == 0,
  };
}

inline BlockMarks mark(const char* bytes, bool pairs) {
  const auto breaks = [pairs](const char* at) {
    const __m256i lone_cr =
        _mm256_andnot_si256(is_lf(load(at + BlockMarks::ahead)), is_cr(load(at)));
    const __m256i ends = is_lf(load(at)) | lone_cr;
    return pairs ? ends | leads_astral(load(at - BlockMarks::behind)) : ends;
  };
  const auto others = [](const char* at) {
    return is_lf(load(at)) | is_cr(load(at)) | continues(load(at + BlockMarks::ahead));
  };
  const auto both = [bytes](auto test) { return tops(test(bytes), test(bytes + 32)); };
  return {both(breaks), ~both(others)};
}

inline const char* skip(const ByteSet& set, const char* bytes) {
  const __m256i rows = _mm256_broadcastsi128_si256(std::bit_cast<__m128i>(set.rows));
  const __m256i bit_of_high = _mm256_set1_epi64x(static_cast<int64_t>(0x8040201008040201));
  const uint32_t non_ascii = set.non_ascii ? ~0U : 0;
  for (;; bytes += 32) {
    const __m256i v = load(bytes);
    const __m256i high = _mm256_and_si256(_mm256_srli_epi16(v, 4), _mm256_set1_epi8(15));
    const __m256i hit =
        _mm256_and_si256(_mm256_shuffle_epi8(rows, v), _mm256_shuffle_epi8(bit_of_high, high));
    const uint32_t outside =
        tops(_mm256_cmpeq_epi8(hit, _mm256_setzero_si256())) & ~(tops(v) & non_ascii);
    if (outside != 0) return bytes + std::countr_zero(outside);
  }
}

inline uint32_t select(uint64_t bits, uint32_t rank) {
  return std::countr_zero(_pdep_u64(uint64_t{1} << rank, bits));
}

}  // namespace avx2
namespace kernel = avx2;
#else
namespace kernel = portable;
#endif

}  // namespace locbench
