// Each instruction set that the target has, against the portable code.
#include "vector.hpp"

#include "property_test.hpp"

namespace {

using namespace locbench::standalone;
using namespace locbench::property_test;

template <class Classify, class Count>
void check_instruction_set(Classify classify, Count count_not_after) {
  for (size_t round = 0; round < 5000; ++round) {
    char bytes[64];
    for (char& byte : bytes) {
      byte = below(round % 200 + 1) > 0 ? "a\n"[below(2)]
                                        : static_cast<char>(below(2) ? below(256) : '\r');
    }
    const ByteMasks expected = portable::classify(bytes);
    const ByteMasks found = classify(bytes);
    expect(found.lf == expected.lf && found.lf_count == expected.lf_count &&
               found.cr == expected.cr && found.continuation == expected.continuation &&
               found.has_wide_or_cr == expected.has_wide_or_cr &&
               found.has_wide == expected.has_wide,
           "masks", round);
    const auto point = static_cast<uint16_t>(below(65536));
    uint16_t numbers[16];
    for (uint16_t& number : numbers)
      number = static_cast<uint16_t>(point - below(round % 2 ? 36000 : 3));
    expect(count_not_after(numbers, point) == portable::count_not_after(numbers, point), "count",
           round);
  }
}

void check_nibbles() {
  for (size_t round = 0; round < 5000; ++round) {
    uint8_t bytes[32];
    for (uint8_t& byte : bytes)
      byte = static_cast<uint8_t>(below(256) | (below(round % 9 + 1) == 0 ? 0xFF : 0));
    const uint32_t count = below(33);
    const NibbleSums sums = fastest::sum_nibbles(bytes, count),
                     right = portable::sum_nibbles(bytes, count);
    expect(sums.low == right.low && sums.high == right.high && sums.full_lows == right.full_lows &&
               sums.full_highs == right.full_highs,
           "sums", round);
    const FullNibbles full = fastest::full_nibbles(bytes), expected = portable::full_nibbles(bytes);
    expect(full.lows == expected.lows && full.highs == expected.highs, "marks", round);
  }
}

}  // namespace

int main() {
  check_instruction_set(fastest::classify, fastest::count_not_after);
#if LOCBENCH_GNU && defined(__SSE2__)
  check_instruction_set(sse2::classify, sse2::count_not_after);
#endif
  check_nibbles();
  std::puts("ok");
}
