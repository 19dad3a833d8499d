#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "layouts/indexes/binary_search.hpp"
#include "layouts/indexes/checkpoint.hpp"
#include "layouts/indexes/compact_lines.hpp"
#include "layouts/indexes/last_hit.hpp"
#include "layouts/indexes/lazy_last_hit.hpp"
#include "layouts/indexes/rank.hpp"
#include "layouts/indexes/rescan.hpp"
#include "layouts/indexes/wide_chars.hpp"

namespace locbench {
namespace {

using Pieces = std::vector<std::string>;

/// A text whose answers are known from the way it is put together.
struct Sample {
  std::string text;
  /// Per offset: its position, and the start of the piece that it is in.
  std::vector<Position> positions;
  std::vector<uint32_t> snapped;

  Sample(const Pieces& pieces, bool marked, Encoding encoding) {
    uint32_t line = 0;
    uint32_t column = 0;
    const auto add = [&](size_t offsets, size_t start) {
      positions.insert(positions.end(), offsets, {Line{line}, Column{column}});
      snapped.insert(snapped.end(), offsets, start);
    };
    if (marked) text = "\xEF\xBB\xBF";
    add(text.size(), text.size());
    for (const std::string& piece : pieces) {
      if (text.ends_with('\r') && piece == "\n") continue;
      if (text.empty() && byte_order_mark_size(piece) != 0) continue;
      add(piece.size(), text.size());
      text += piece;
      const bool pair = encoding == Encoding::utf16 && piece.size() == 4;
      column += encoding == Encoding::utf8 ? piece.size() : 1 + size_t{pair};
      if (piece[0] == '\r' || piece[0] == '\n') {
        ++line;
        column = 0;
      }
    }
    add(1, text.size());
  }

  Offset offset(Position position) const {
    return Offset{snapped[std::ranges::upper_bound(positions, position) - positions.begin() - 1]};
  }
};

template <class Index>
void check_offsets(const Index& index, const Sample& sample, std::mt19937& random) {
  const uint32_t size = sample.text.size();
  for (uint32_t at = 0; at <= size; ++at) {
    ASSERT_EQ(index.position(Offset{at}), sample.positions[at]) << "offset " << at;
    const uint32_t from = random() % (size + 1);
    const uint32_t to = std::min<uint32_t>(size, from + random() % (at % 2 == 0 ? 8 : size + 1));
    ASSERT_EQ(index.range({Offset{from}, Offset{to}}),
              (Range{sample.positions[from], sample.positions[to]}))
        << "span " << from << " to " << to;
  }
  // Offsets that were kept from a longer text, and a span whose ends are swapped.
  const Position end = sample.positions[size];
  for (const uint32_t stale : {size + 1, size + 64, size + 70000, ~0U}) {
    const uint32_t inside = random() % (size + 1);
    ASSERT_EQ(index.position(Offset{stale}), end) << "offset " << stale;
    ASSERT_EQ(index.range({Offset{inside}, Offset{stale}}), (Range{sample.positions[inside], end}));
    ASSERT_EQ(index.range({Offset{stale}, Offset{inside}}), (Range{end, sample.positions[inside]}));
    ASSERT_EQ(index.range({Offset{inside}, Offset{inside / 2}}),
              (Range{sample.positions[inside], sample.positions[inside / 2]}));
  }
}

template <class Index>
void check_positions(const Index& index, const Sample& sample) {
  for (const Position& near : sample.positions) {
    for (const uint32_t line : {raw(near.line), raw(near.line) + 1, ~0U}) {
      for (const uint32_t column : {raw(near.column), raw(near.column) + 1, raw(near.column) + 2,
                                    raw(near.column) + 3, raw(near.column) + 70, ~0U}) {
        const Position position{Line{line}, Column{column}};
        ASSERT_EQ(index.offset(position), sample.offset(position)) << line << ":" << column;
      }
    }
  }
}

template <class Index>
class LineIndexes : public testing::Test {
  static_assert(LineIndex<Index>);

 protected:
  void check(const Pieces& pieces) {
    for (const Encoding encoding : {Encoding::utf8, Encoding::utf16, Encoding::utf32}) {
      for (const bool marked : {false, true}) {
        if (HasFailure()) return;
        const Sample sample(pieces, marked, encoding);
        SCOPED_TRACE(testing::PrintToString(std::pair(sample.text, int{raw(encoding)})));
        // Exactly sized, so that a sanitizer sees a read past either end.
        std::vector<char> text(sample.text.begin(), sample.text.end());
        Index index;
        index = Index({text.data(), text.size()}, encoding);
        if (!Index::about.needs.text) std::ranges::fill(text, '\n');
        check_offsets(index, sample, random_);
        check_positions(index, sample);
      }
    }
  }

  Pieces draw(const Pieces& alphabet, size_t count) {
    Pieces pieces(count);
    for (std::string& piece : pieces) piece = alphabet[random_() % alphabet.size()];
    return pieces;
  }

  const Pieces every_kind_{"a", "\n", "\r", "\r\n", "é", "\u2028", "\uFEFF", "😀", {'\0'}};

 private:
  std::mt19937 random_{1};
};

using Indexes = testing::Types<BinarySearch, LastHitIndex, WideChars, Rescan, Checkpoint, Rank,
                               CompactLines, LazyLastHit>;
TYPED_TEST_SUITE(LineIndexes, Indexes);

TYPED_TEST(LineIndexes, AnswerForAnEmptyText) { this->check({}); }

TYPED_TEST(LineIndexes, AreOfAnEmptyTextUntilTheyAreGivenOne) {
  const Sample nothing({}, false, Encoding::utf16);
  std::mt19937 random(1);
  check_offsets(TypeParam(), nothing, random);
  check_positions(TypeParam(), nothing);
}

TYPED_TEST(LineIndexes, AnswerForEveryPieceAcrossABlockBoundary) {
  for (const std::string& piece : this->every_kind_) {
    for (size_t before = 56; before <= 65; ++before) {
      Pieces pieces(before, "a");
      pieces.push_back(piece);
      this->check(pieces);
      pieces.insert(pieces.end(), 70, "b");
      this->check(pieces);
    }
  }
}

TYPED_TEST(LineIndexes, AnswerForRandomTexts) {
  const std::vector<Pieces> alphabets{
      this->every_kind_,     {"\n"}, {"\r\n"}, {"😀"}, {"a", "b", "c", "\n"}, {"a", "\r\n", "\r"},
      {"a", "é", "中", "😀"}};
  for (const Pieces& alphabet : alphabets) {
    for (const size_t count : {1, 5, 63, 64, 65, 128, 300, 1500}) {
      this->check(this->draw(alphabet, count));
    }
  }
}

TYPED_TEST(LineIndexes, AnswerForLongLinesAfterPlainOnes) {
  Pieces pieces = this->draw({"a", "b", "\n"}, 400);
  Pieces sparse(150, "a");
  sparse.insert(sparse.end(), this->every_kind_.begin(), this->every_kind_.end());
  std::ranges::copy(this->draw(sparse, 3000), std::back_inserter(pieces));
  this->check(pieces);
}

}  // namespace
}  // namespace locbench
