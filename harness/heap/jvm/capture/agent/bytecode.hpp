// Finds the returns in a method's bytecode, by chapter 6 of the JVM's specification.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace locbench::agent {

/// In bytes, with its operands. The JVM has verified `code`.
inline int64_t instruction_length(std::span<const uint8_t> code, int64_t at) {
  const auto is = [&](uint8_t first, uint8_t last) {
    return code[at] >= first && code[at] <= last;
  };
  const auto int_at = [&](int64_t from) {
    uint32_t bits = 0;
    for (const uint8_t byte : code.subspan(from, 4)) bits = bits << 8 | byte;
    return int64_t{static_cast<int32_t>(bits)};
  };
  // A switch's operands are aligned to 4 bytes, and start with its default target.
  const int64_t table = (at + 4) / 4 * 4;
  switch (code[at]) {
    case 0xAA:  // tableswitch
      return table + 12 + 4 * (int_at(table + 8) - int_at(table + 4) + 1) - at;
    case 0xAB:  // lookupswitch
      return table + 8 + 8 * int_at(table + 4) - at;
    case 0xC4:  // wide, of iinc or another
      return code[at + 1] == 0x84 ? 6 : 4;
    case 0x10:  // bipush
    case 0x12:  // ldc
    case 0xA9:  // ret
    case 0xBC:  // newarray
      return 2;
    case 0x11:  // sipush
    case 0x84:  // iinc
    case 0xBB:  // new
    case 0xBD:  // anewarray
      return 3;
    case 0xC5:  // multianewarray
      return 4;
    default:
      // Loads and stores.
      if (is(0x15, 0x19) || is(0x36, 0x3A)) return 2;
      // Wide constants, branches, fields and calls, casts, and branches on null.
      if (is(0x13, 0x14) || is(0x99, 0xA8) || is(0xB2, 0xB8) || is(0xC0, 0xC1) || is(0xC6, 0xC7))
        return 3;
      // Interface and dynamic calls, and wide jumps.
      return is(0xB9, 0xBA) || is(0xC8, 0xC9) ? 5 : 1;
  }
}

/// The offsets of `ireturn` to `return`.
inline std::vector<int64_t> returns_in(std::span<const uint8_t> code) {
  std::vector<int64_t> offsets;
  for (int64_t at = 0; at < std::ssize(code); at += instruction_length(code, at)) {
    if (code[at] >= 0xAC && code[at] <= 0xB1) offsets.push_back(at);
  }
  return offsets;
}

}  // namespace locbench::agent
