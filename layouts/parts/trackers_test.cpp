#include "layouts/parts/trackers.hpp"

#include <array>
#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace locbench {
namespace {

struct Piece {
  std::string_view bytes;
  std::array<uint32_t, 3> units;  ///< By Encoding.
  bool ends_line = false;
};

// No piece begins with LF, so no two make a CRLF.
constexpr std::array<Piece, 7> pieces{{
    {"a", {1, 1, 1}},
    {"é", {2, 1, 1}},
    {"€", {3, 1, 1}},
    {"😀", {4, 2, 1}},
    {"a\n", {2, 2, 2}, true},
    {"\r\n", {2, 2, 2}, true},
    {"a\r", {2, 2, 2}, true},
}};

struct Boundary {
  Offset offset{};
  uint32_t units = 0;
  Position position;
};

/// Appends random pieces, and gives the boundary after each.
std::vector<Boundary> compose(std::string& text, Encoding encoding, std::mt19937& random) {
  std::vector<Boundary> boundaries;
  Boundary at;
  for (int count = 0; count < 500; ++count) {
    const Piece& piece = pieces[random() % 3 == 0 ? random() % pieces.size() : 0];
    const uint32_t units = piece.units[raw(encoding)];
    text += piece.bytes;
    at.offset = static_cast<Offset>(text.size());
    at.units += units;
    at.position = piece.ends_line
                      ? Position{Line{raw(at.position.line) + 1}, Column{}}
                      : Position{at.position.line, Column{raw(at.position.column) + units}};
    boundaries.push_back(at);
  }
  return boundaries;
}

TEST(Trackers, AgreeWithCountingWhateverTheySkip) {
  for (uint32_t seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    const auto encoding = static_cast<Encoding>(seed % 3);
    std::string text = seed % 2 == 0 ? "" : "\xEF\xBB\xBF";
    const std::vector<Boundary> boundaries = compose(text, encoding, random);
    UnitTracker units({.text = text, .encoding = encoding});
    LineTracker lines({.text = text, .encoding = encoding});
    for (size_t i = 0; i < boundaries.size(); i += 1 + random() % (1 + 2 * seed)) {
      ASSERT_EQ(units.units(boundaries[i].offset), boundaries[i].units) << seed;
      ASSERT_EQ(lines.position(boundaries[i].offset), boundaries[i].position) << seed;
    }
  }
}

TEST(Trackers, ACrlfAcrossTwoBlocksEndsOneLine) {
  const std::string text = std::string(block_size - 1, 'a') + "\r\nb";
  EXPECT_EQ(LineTracker({.text = text}).position(Offset{block_size + 2}),
            (Position{Line{1}, Column{1}}));
}

TEST(Trackers, AByteOrderMarkHasNoUnits) {
  LineTracker lines({.text = "\xEF\xBB\xBFx", .encoding = Encoding::utf8});
  EXPECT_EQ(lines.position(Offset{0}), Position{});
  EXPECT_EQ(lines.position(Offset{3}), Position{});
  EXPECT_EQ(lines.units(Offset{4}), 1);
}

TEST(Trackers, LineStartsCountTheColumnsUnits) {
  const auto starts = [](Encoding encoding) {
    return line_starts_in_units({.text = "\xEF\xBB\xBF😀\r\né\r", .encoding = encoding});
  };
  EXPECT_THAT(starts(Encoding::utf8), testing::ElementsAre(0, 6, 9));
  EXPECT_THAT(starts(Encoding::utf16), testing::ElementsAre(0, 4, 6));
  EXPECT_THAT(starts(Encoding::utf32), testing::ElementsAre(0, 3, 5));
}

}  // namespace
}  // namespace locbench
