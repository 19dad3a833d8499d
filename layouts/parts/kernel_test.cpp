#include "layouts/parts/kernel.hpp"

#include <array>
#include <random>

#include <gtest/gtest.h>

namespace locbench {
namespace {

/// Every byte value comes to stand at every place, among any bytes or among ASCII.
std::array<char, 64> bytes_of_round(uint32_t round, std::mt19937_64& random) {
  const uint8_t kept = random() % 2 == 0 ? 0xFF : 0x7F;
  std::array<char, 64> bytes{};
  for (char& byte : bytes) byte = static_cast<char>(random() & kept);
  bytes[round / 256] = static_cast<char>(round);
  return bytes;
}

constexpr uint32_t rounds = 64 * 256;

TEST(Kernel, BothPathsClassifyEveryByteAtEveryPlace) {
  std::mt19937_64 random(1);
  for (uint32_t round = 0; round < rounds; ++round) {
    const auto bytes = bytes_of_round(round, random);
    ByteMasks expected;
    for (uint32_t i = 0; i < bytes.size(); ++i) {
      const auto byte = static_cast<uint8_t>(bytes[i]);
      expected.lf |= uint64_t{byte == '\n'} << i;
      expected.cr |= uint64_t{byte == '\r'} << i;
      expected.non_ascii |= uint64_t{byte >= 0x80} << i;
      expected.continuation |= uint64_t{byte >= 0x80 && byte < 0xC0} << i;
      expected.astral_lead |= uint64_t{byte >= 0xF0} << i;
    }
    expected.plain = expected.cr == 0 && expected.non_ascii == 0;
    ASSERT_EQ(portable::classify(bytes.data()), expected) << round;
    ASSERT_EQ(kernel::classify(bytes.data()), expected) << round;
  }
}

TEST(Kernel, BothPathsMarkAlike) {
  constexpr std::string_view telling = "a\n\r\x7F\x80\xBF\xC0\xEF\xF0\xF4";
  std::mt19937_64 random(1);
  for (uint32_t round = 0; round < rounds; ++round) {
    std::array<char, BlockMarks::behind + 64 + BlockMarks::ahead> window{};
    for (char& byte : window) byte = telling[random() % telling.size()];
    const char* bytes = window.data() + BlockMarks::behind;
    ASSERT_EQ(kernel::mark(bytes, round % 2 == 0), portable::mark(bytes, round % 2 == 0)) << round;
  }
}

TEST(Kernel, BothPathsSkipToTheFirstByteOutsideASet) {
  std::mt19937_64 random(1);
  for (uint32_t round = 0; round < 2000; ++round) {
    ByteSet set{.non_ascii = round % 2 == 0};
    for (int byte = 1; byte < 128; ++byte) set.add(static_cast<char>(byte));
    set.remove(static_cast<char>(random() % 128));
    std::array<char, 160> bytes{};
    for (size_t i = 0; i < round % 128; ++i) {
      do bytes[i] = static_cast<char>(random());
      while (!set.has(bytes[i]));
    }
    char& stop = bytes[round % 128];
    do stop = static_cast<char>(random());
    while (set.has(stop));
    ASSERT_EQ(portable::skip(set, bytes.data()), &stop) << round;
    ASSERT_EQ(kernel::skip(set, bytes.data()), &stop) << round;
  }
}

TEST(Kernel, BothPathsSelectEveryRank) {
  std::mt19937_64 random(1);
  for (uint32_t round = 0; round < 2000; ++round) {
    const uint64_t bits = round < 2 ? -uint64_t{round} : random() >> round % 64;
    uint64_t rest = bits;
    for (uint32_t rank = 0; rank < 64; ++rank, rest &= rest - 1) {
      const uint32_t expected = std::countr_zero(rest);
      ASSERT_EQ(portable::select(bits, rank), expected) << bits << " " << rank;
      ASSERT_EQ(kernel::select(bits, rank), expected) << bits << " " << rank;
    }
  }
}

}  // namespace
}  // namespace locbench
