// All the vector code of these headers. Each instruction set has the same four functions, which
// give the same answers. `fastest` names the fastest set that the compiler's target allows.
//
// Copyright (c) 2026 The locbench authors. SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "target.hpp"

// The vector code uses GNU's operators on vectors.
#if LOCBENCH_GNU && defined(__SSE2__)
#include <immintrin.h>
#elif LOCBENCH_GNU && defined(__aarch64__) && defined(__ARM_NEON)
#include <arm_neon.h>
#endif

namespace locbench::standalone {
inline namespace LOCBENCH_TARGET {

/// Bit i describes byte i of 64. What a caller doesn't read is not computed.
struct ByteMasks {
  uint64_t lf;
  uint64_t cr;
  /// 10xxxxxx: a byte of a UTF-8 character other than its first.
  uint64_t continuation;
  /// Whether any byte is not ASCII, or is that or a CR, in fewer steps than a mask takes.
  bool has_wide_or_cr;
  bool has_wide;
  /// How many bits `lf` has, which plain x86-64 counts faster in the bytes.
  uint32_t lf_count;
};

/// Of the low halves of some bytes, and of their high halves.
struct NibbleSums {
  uint32_t low;
  uint32_t high;
  /// How many of them are 15.
  uint32_t full_lows;
  uint32_t full_highs;
};

/// Bit i says whether that half of byte i is 15.
struct FullNibbles {
  uint32_t lows;
  uint32_t highs;
};

/// 32 bytes, of which the first `count` are 0x0F and the rest are 0.
inline const uint8_t* nibble_mask(uint32_t count) {
  static constexpr uint8_t bytes[64] = {15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15,
                                        15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15,
                                        15, 15, 15, 15, 15, 15, 15, 15, 15, 15};
  return bytes + 32 - count;
}

/// Each byte of the result counts the set bits of that byte.
inline uint64_t ones_in_bytes(uint64_t bits) {
  bits -= (bits >> 1) & 0x5555555555555555;
  bits = (bits & 0x3333333333333333) + ((bits >> 2) & 0x3333333333333333);
  return (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F;
}

/// Without the instruction, the builtin is a call.
inline uint32_t count_ones(uint64_t bits) {
#if LOCBENCH_GNU && (defined(__POPCNT__) || defined(__aarch64__))
  return static_cast<uint32_t>(__builtin_popcountll(bits));
#else
  return static_cast<uint32_t>(ones_in_bytes(bits) * 0x0101010101010101 >> 56);
#endif
}

// For these two, `bits` is not 0.
#if LOCBENCH_GNU
inline uint32_t lowest_one(uint64_t bits) { return static_cast<uint32_t>(__builtin_ctzll(bits)); }
inline uint32_t highest_one(uint64_t bits) {
  return static_cast<uint32_t>(63 - __builtin_clzll(bits));
}
#else
inline uint32_t lowest_one(uint64_t bits) { return count_ones(~bits & (bits - 1)); }
inline uint32_t highest_one(uint64_t bits) {
  for (uint32_t shift = 1; shift < 64; shift *= 2) bits |= bits >> shift;
  return count_ones(bits) - 1;
}
#endif

/// As `lowest_one`, or for 0 any number up to 64.
inline uint32_t lowest_one_if_any(uint64_t bits) {
#if LOCBENCH_GNU && defined(__BMI__)
  return static_cast<uint32_t>(_tzcnt_u64(bits));
#else
  return lowest_one(bits | uint64_t{1} << 63);
#endif
}

/// The place of the set bit that has `rank` set bits below it, or 64 if there is none.
inline uint32_t nth_one(uint64_t bits, uint32_t rank) {
  if (rank >= 64) return 64;
#if LOCBENCH_GNU && defined(__BMI__) && defined(__BMI2__)
  return static_cast<uint32_t>(_tzcnt_u64(_pdep_u64(uint64_t{1} << rank, bits)));
#else
  constexpr uint64_t ones = 0x0101010101010101, tops = ones << 7;
  // Byte i of `counts` counts the set bits of part i. It gives the parts that lie wholly before the
  // wanted bit, and takes their bits off the rank.
  const auto parts_before = [&rank](uint64_t counts) {
    const uint64_t sums = counts * ones;
    const auto parts =
        static_cast<uint32_t>((((rank * ones | tops) - sums) & tops) / 128 * ones >> 56);
    rank -= static_cast<uint32_t>(sums << 8 >> parts % 8 * 8 & 0xFF);
    return parts;
  };
  const uint32_t byte = parts_before(ones_in_bytes(bits));
  if (byte == 8) return 64;
  const uint64_t spread = (bits >> byte * 8 & 0xFF) * ones & 0x8040201008040201;
  return byte * 8 + parts_before((spread + ~tops) / 128 & ones);
#endif
}

namespace portable {

inline ByteMasks classify(const char* bytes) {
  ByteMasks masks{};
  for (uint32_t i = 0; i < 64; ++i) {
    const auto byte = static_cast<uint8_t>(bytes[i]);
    masks.lf |= uint64_t{byte == '\n'} << i;
    masks.cr |= uint64_t{byte == '\r'} << i;
    masks.continuation |= uint64_t{(byte & 0xC0) == 0x80} << i;
    masks.lf_count += byte == '\n';
    masks.has_wide_or_cr |= byte >= 0x80 || byte == '\r';
    masks.has_wide |= byte >= 0x80;
  }
  return masks;
}

/// How many of 16 numbers come before the first that is after `point`. All are taken modulo 32,768,
/// and "after" means by 1 to 16,384.
inline uint32_t count_not_after(const uint16_t* numbers, uint16_t point) {
  uint32_t count = 0;
  while (count < 16 && (uint32_t{point} - numbers[count]) % 32768 < 16384) ++count;
  return count;
}

/// Of the first `count` of 32 bytes.
inline NibbleSums sum_nibbles(const uint8_t* bytes, uint32_t count) {
  NibbleSums sums{};
  for (uint32_t i = 0; i < count; ++i) {
    sums.low += bytes[i] % 16U;
    sums.high += bytes[i] / 16U;
    sums.full_lows += bytes[i] % 16 == 15;
    sums.full_highs += bytes[i] / 16 == 15;
  }
  return sums;
}

/// Of 32 bytes.
inline FullNibbles full_nibbles(const uint8_t* bytes) {
  FullNibbles full{};
  for (uint32_t i = 0; i < 32; ++i) {
    full.lows |= uint32_t{bytes[i] % 16 == 15} << i;
    full.highs |= uint32_t{bytes[i] / 16 == 15} << i;
  }
  return full;
}

}  // namespace portable

#if LOCBENCH_GNU && defined(__SSE2__)
namespace sse2 {

inline __m128i load(const void* bytes) {
  return _mm_loadu_si128(static_cast<const __m128i*>(bytes));
}
inline uint64_t tops(__m128i bytes) { return static_cast<uint32_t>(_mm_movemask_epi8(bytes)); }

inline ByteMasks classify(const char* bytes) {
  const __m128i a = load(bytes), b = load(bytes + 16), c = load(bytes + 32), d = load(bytes + 48);
  const auto all = [&](auto test) {
    return tops(test(a)) | tops(test(b)) << 16 | tops(test(c)) << 32 | tops(test(d)) << 48;
  };
  const auto is_cr = [](__m128i v) { return _mm_cmpeq_epi8(v, _mm_set1_epi8('\r')); };
  const auto is_lf = [](__m128i v) { return _mm_cmpeq_epi8(v, _mm_set1_epi8('\n')); };
  const __m128i minus_lfs =
      _mm_add_epi8(_mm_add_epi8(is_lf(a), is_lf(b)), _mm_add_epi8(is_lf(c), is_lf(d)));
  // Each byte is at most 4 below 255, so its distance from 255 counts its LFs.
  const __m128i ones = _mm_set1_epi8(-1), lfs = _mm_sad_epu8(_mm_add_epi8(minus_lfs, ones), ones);
  return {all(is_lf),
          all(is_cr),
          all([](__m128i v) { return _mm_cmplt_epi8(v, _mm_set1_epi8(-64)); }),
          tops(a | b | c | d | is_cr(a) | is_cr(b) | is_cr(c) | is_cr(d)) != 0,
          tops(a | b | c | d) != 0,
          static_cast<uint32_t>(lfs[0] + lfs[1])};
}

inline uint32_t count_not_after(const uint16_t* numbers, uint16_t point) {
  const __m128i points = _mm_set1_epi16(static_cast<int16_t>(point));
  const auto after = [&](const uint16_t* eight) {
    return _mm_slli_epi16(_mm_sub_epi16(points, load(eight)), 1);
  };
  // Packing saturates, and so keeps each sign.
  const __m128i signs = _mm_packs_epi16(after(numbers), after(numbers + 8));
  if (tops(signs) == 0) return 16;
  const uint32_t count = lowest_one(tops(signs));
  // Or GCC has the caller compare it with 16 again, which makes a query 5% slower.
  if (count >= 16) __builtin_unreachable();
  return count;
}

inline NibbleSums sum_nibbles(const uint8_t* bytes, uint32_t count) {
  const __m128i mask_a = load(nibble_mask(count)), mask_b = load(nibble_mask(count) + 16);
  // Each half of the result has a sum in bits 0 to 15, and a count in bits 16 to 31.
  const auto sums = [&](__m128i a, __m128i b) {
    a &= mask_a;
    b &= mask_b;
    const __m128i zero = _mm_setzero_si128(), full = _mm_set1_epi8(15);
    const __m128i counts =
        _mm_sub_epi8(_mm_sub_epi8(zero, _mm_cmpeq_epi8(a, full)), _mm_cmpeq_epi8(b, full));
    return _mm_sad_epu8(_mm_add_epi8(a, b), zero) | _mm_slli_epi64(_mm_sad_epu8(counts, zero), 16);
  };
  const __m128i a = load(bytes), b = load(bytes + 16);
  const __m128i halves =
      sums(a, b) | _mm_slli_epi64(sums(_mm_srli_epi16(a, 4), _mm_srli_epi16(b, 4)), 32);
  const auto all = static_cast<uint64_t>(halves[0] + halves[1]);
  const auto part = [all](int place) { return static_cast<uint32_t>(all >> place & 0xFFFF); };
  return {part(0), part(32), part(16), part(48)};
}

inline FullNibbles full_nibbles(const uint8_t* bytes) {
  const auto have = [bytes](__m128i bits) {
    const auto half = [&](int first) {
      return tops(_mm_cmpeq_epi8(load(bytes + first) & bits, bits));
    };
    return static_cast<uint32_t>(half(0) | half(16) << 16);
  };
  return {have(_mm_set1_epi8(15)), have(_mm_set1_epi8(-16))};
}

}  // namespace sse2
#endif

#if LOCBENCH_GNU && defined(__AVX2__)
namespace avx2 {

inline __m256i load(const void* bytes) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(bytes));
}
inline uint64_t tops(__m256i bytes) { return static_cast<uint32_t>(_mm256_movemask_epi8(bytes)); }

inline ByteMasks classify(const char* bytes) {
  const __m256i low = load(bytes), high = load(bytes + 32);
  const auto all = [&](auto test) { return tops(test(low)) | tops(test(high)) << 32; };
  const auto is_cr = [](__m256i v) { return _mm256_cmpeq_epi8(v, _mm256_set1_epi8('\r')); };
  const uint64_t lf = all([](__m256i v) { return _mm256_cmpeq_epi8(v, _mm256_set1_epi8('\n')); });
  return {lf,
          all(is_cr),
          all([](__m256i v) { return _mm256_cmpgt_epi8(_mm256_set1_epi8(-64), v); }),
          tops(low | high | is_cr(low) | is_cr(high)) != 0,
          tops(low | high) != 0,
          count_ones(lf)};
}

// Half the width takes as many steps here, and they are quicker.
using sse2::count_not_after;
using sse2::full_nibbles;
using sse2::sum_nibbles;

}  // namespace avx2
namespace fastest = avx2;
#elif LOCBENCH_GNU && defined(__SSE2__)
namespace fastest = sse2;
#elif LOCBENCH_GNU && defined(__aarch64__) && defined(__ARM_NEON) && !defined(__ARM_BIG_ENDIAN)
namespace neon {

inline ByteMasks classify(const char* bytes) {
  const uint8x16x4_t parts = vld1q_u8_x4(reinterpret_cast<const uint8_t*>(bytes));
  const auto all = [&](auto test) {
    const uint8x16_t places = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
    const auto bits = [&](int part) { return vandq_u8(test(parts.val[part]), places); };
    const uint8x16_t sums = vpaddq_u8(vpaddq_u8(bits(0), bits(1)), vpaddq_u8(bits(2), bits(3)));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
  };
  const auto is_cr = [](uint8x16_t v) { return vceqq_u8(v, vdupq_n_u8('\r')); };
  const auto any = [&](auto test) {
    const uint8x16_t* const v = parts.val;
    return vmaxvq_u8(test(v[0]) | test(v[1]) | test(v[2]) | test(v[3])) >= 0x80;
  };
  const uint64_t lf = all([](uint8x16_t v) { return vceqq_u8(v, vdupq_n_u8('\n')); });
  return {lf,
          all(is_cr),
          all([](uint8x16_t v) { return vcltq_s8(vreinterpretq_s8_u8(v), vdupq_n_s8(-64)); }),
          any([&](uint8x16_t v) { return v | is_cr(v); }),
          any([](uint8x16_t v) { return v; }),
          count_ones(lf)};
}

inline uint32_t count_not_after(const uint16_t* numbers, uint16_t point) {
  const auto after = [&](const uint16_t* eight) {
    return vmovn_u16(
        vtstq_u16(vsubq_u16(vdupq_n_u16(point), vld1q_u16(eight)), vdupq_n_u16(16384)));
  };
  // Four bits for each number.
  const uint8x8_t nibbles =
      vshrn_n_u16(vreinterpretq_u16_u8(vcombine_u8(after(numbers), after(numbers + 8))), 4);
  const uint64_t bits = vget_lane_u64(vreinterpret_u64_u8(nibbles), 0);
  return bits == 0 ? 16 : lowest_one(bits) / 4;
}

inline NibbleSums sum_nibbles(const uint8_t* bytes, uint32_t count) {
  const uint8x16_t a = vld1q_u8(bytes), b = vld1q_u8(bytes + 16);
  const uint8x16_t mask_a = vld1q_u8(nibble_mask(count)),
                   mask_b = vld1q_u8(nibble_mask(count) + 16);
  const uint8x16_t low_a = a & mask_a, high_a = vshrq_n_u8(a, 4) & mask_a;
  const uint8x16_t low_b = b & mask_b, high_b = vshrq_n_u8(b, 4) & mask_b;
  const auto is_full = [](uint8x16_t v) { return vshrq_n_u8(vaddq_u8(v, vdupq_n_u8(1)), 4); };
  const auto sum = [](uint8x16_t x, uint8x16_t y) -> uint32_t {
    return vaddlvq_u8(vaddq_u8(x, y));
  };
  return {sum(low_a, low_b), sum(high_a, high_b), sum(is_full(low_a), is_full(low_b)),
          sum(is_full(high_a), is_full(high_b))};
}

inline FullNibbles full_nibbles(const uint8_t* bytes) {
  const auto have = [bytes](uint8x16_t bits) {
    const uint8x16_t places = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
    const auto half = [&](int first) {
      return vceqq_u8(vld1q_u8(bytes + first) & bits, bits) & places;
    };
    uint8x16_t sums = vpaddq_u8(half(0), half(16));
    sums = vpaddq_u8(sums, sums);
    return vgetq_lane_u32(vreinterpretq_u32_u8(vpaddq_u8(sums, sums)), 0);
  };
  return {have(vdupq_n_u8(0x0F)), have(vdupq_n_u8(0xF0))};
}

}  // namespace neon
namespace fastest = neon;
#else
namespace fastest = portable;
#endif

/// The 64 bytes from `base`, which is in the text, padded with zeros.
inline ByteMasks classify_at(std::string_view text, size_t base) {
  if (LOCBENCH_EXPECT(base + 64 <= text.size(), 1)) return fastest::classify(&text[base]);
  char tail[64] = {};
  std::memcpy(tail, &text[base], text.size() - base);
  return fastest::classify(tail);
}

/// Calls `visit(base, masks)` for each 64 bytes from `first` up to `end`. That is the text's end,
/// or a multiple of 64 bytes after `first`.
template <class Visit>
LOCBENCH_ATTRIBUTE(always_inline) inline void for_each_block(std::string_view text, size_t first,
                                                             size_t end, Visit visit) {
  for (; first + 64 <= end; first += 64) visit(first, fastest::classify(&text[first]));
  if (first < end) visit(first, classify_at(text, first));
}

}  // namespace LOCBENCH_TARGET
}  // namespace locbench::standalone
