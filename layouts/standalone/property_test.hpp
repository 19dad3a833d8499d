// What the property tests beside it share. They are plain C++17 programs, so that they also run
// where GoogleTest isn't: see standalone_test.py. A compiler that adopts the headers needs none of
// them.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>

namespace locbench::property_test {

inline std::mt19937 engine;
inline unsigned seed = 0;

inline uint32_t below(size_t bound) { return static_cast<uint32_t>(engine() % bound); }

inline void expect(bool holds, const char* what, size_t where) {
  if (holds) return;
  std::printf("seed %u: wrong %s at %zu\n", seed, what, where);
  std::exit(1);
}

/// Plain or not, with short lines, empty lines, and now and then a very long one.
inline std::string random_text(size_t pieces, uint32_t style) {
  constexpr const char* usual[] = {"a", "name ", "\n", "\n", "a longer piece of a line, "};
  constexpr const char* other[] = {"\r\n", "\r", "\xC3\xA9", "\xE4\xB8\xAD", "\xF0\x9F\x98\x80"};
  std::string text;
  for (size_t left = below(pieces + 1); left > 0; --left) {
    const bool is_other = (style & 3) != 0 && below(style & 4 ? 2 : 40) == 0;
    text += is_other ? other[(style & 3) == 1   ? below(2)
                             : (style & 3) == 2 ? 2 + below(3)
                                                : below(5)]
                     : usual[below(5)];
    if ((style & 8) != 0 && below(pieces) == 0)
      text.append(below(70000), below(4) > 0 ? 'x' : '\n');
  }
  return text;
}

}  // namespace locbench::property_test
