#include "layouts/parts/elias_fano.hpp"

#include <algorithm>
#include <random>
#include <vector>

#include <gtest/gtest.h>

namespace locbench {
namespace {

TEST(PackedBits, HoldEveryWidthAndCount) {
  std::mt19937 random(1);
  for (uint32_t width = 0; width <= 32; ++width) {
    for (const size_t count : {0, 1, 7, 8, 9, 3000}) {
      std::vector<uint32_t> values(count);
      std::ranges::generate(values, std::ref(random));
      ByteWriter out;
      out.add_bits(values, width);
      ASSERT_EQ(out.size(), (count * width + 7) / 8);
      out.add(uint8_t{0xFF});
      const PackedBytes bytes = std::move(out).finish();
      for (size_t i = 0; i < count; ++i) {
        ASSERT_EQ(load_bits(bytes.get(), i, width), values[i] & bits_below(width)) << width;
      }
    }
  }
}

TEST(PackedBits, RefuseMoreThanAPlaceCanName) {
  EXPECT_THROW(ByteWriter().reserve(size_t{1} << 32), LimitReached);
}

/// Returns the code's size in bytes.
uint32_t expect_round_trip(const EliasFano::Values& values) {
  ByteWriter out;
  const uint32_t low_width = EliasFano::write(values, out);
  const uint32_t size = out.size();
  const PackedBytes bytes = std::move(out).finish();
  const EliasFano code(bytes.get(), low_width);
  EXPECT_EQ(code.end(), bytes.get() + size);
  EliasFano::Values unpacked{};
  code.unpack(unpacked);
  EXPECT_EQ(unpacked, values);
  for (uint32_t i = 0; i < EliasFano::size; ++i) EXPECT_EQ(code[i], values[i]) << i;
  return size;
}

TEST(EliasFano, HoldsOneStepOfAnySizeAtAnyPlace) {
  for (const uint32_t step : {0U, 1U, 63U, 64U, 65U, 129U, 130U, 65536U, ~0U}) {
    for (uint32_t place = 0; place < EliasFano::size; ++place) {
      EliasFano::Values values{};
      std::fill(values.begin() + place, values.end(), step);
      expect_round_trip(values);
    }
  }
}

TEST(EliasFano, HoldsRandomValuesInTwoBitsMoreThanTheirMeanStep) {
  std::mt19937 random(1);
  for (uint32_t width = 6; width <= 32; ++width) {
    EliasFano::Values values;
    std::ranges::generate(values, [&] { return random() & bits_below(width); });
    std::ranges::sort(values);
    EXPECT_LE(expect_round_trip(values) * 8, EliasFano::size * (2 + width - 6));
  }
}

}  // namespace
}  // namespace locbench
