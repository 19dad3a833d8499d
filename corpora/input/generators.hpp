// Source text made from a seed, the same with every compiler and standard library.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

namespace locbench {

/// The code base that Vox's author measured in "Compressing token info": its size, and how many of
/// its lines have 0, 1, 2… tokens.
constexpr size_t vox_bytes = 1'305'227;
constexpr std::array<uint16_t, 64> vox_lines_by_tokens{
    2911, 1019, 52, 3435, 3565, 1443, 356, 2785, 162, 106, 41, 39, 36, 897, 241, 43,
    52,   119,  53, 31,   36,   35,   68,  29,   8,   44,  26, 16, 15, 9,   13,  10,
    12,   6,    1,  7,    6,    6,    1,   3,    7,   3,   0,  1,  2,  1,   1,   2,
    0,    0,    1,  1,    1,    0,    0,   0,    0,   0,   1,  0,  0,  0,   0,   13};

/// Vox declarations in the manner of graphics bindings, with exactly those figures.
std::string generate_vox(uint64_t seed);

constexpr size_t long_line_bytes = 5'000'000;

/// JavaScript without a line end, with characters of 2, 3 and 4 bytes in its names and strings.
std::string generate_long_line(uint64_t seed);

/// TypeScript interfaces, about 24 KB. How much their types have in common is invented.
std::string generate_declarations(uint64_t seed);

}  // namespace locbench
