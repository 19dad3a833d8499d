// The tokens of `succinct`: the lines and columns of 64 boundaries, which are 32 tokens' edges.
//
//   head | body's place 32 | first line 32 | first column 32 | low width 8 | line width 8 |
//   body | last on its line 64 | distances, in Elias-Fano | lines less the first, packed |
//
// A distance runs along the lines that have a boundary, from each one's first column to its last
// boundary, so comments and blank lines add nothing to it. A column is a boundary's distance less
// that of the last boundary on the line before.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "layouts/parts/elias_fano.hpp"

namespace locbench::succinct {

class TokenBlock {
 public:
  static constexpr uint32_t size = EliasFano::size;
  using Entry = Position;
  using Entries = std::array<Position, size>;

  struct [[gnu::packed]] Head {
    uint32_t body;
    Line line;
    Column column;
    uint8_t low_width;
    uint8_t line_width;
  };

  static Head write(const Entries& boundaries, ByteWriter& out) {
    const Position first = boundaries[0];
    EliasFano::Values distances{};
    EliasFano::Values lines{};
    uint64_t lasts = 0;
    uint32_t line = 0;
    for (uint32_t i = 1; i < size; ++i) {
      const bool breaks = boundaries[i].line != boundaries[i - 1].line;
      distances[i] = distances[i - 1] + raw(boundaries[i].column) -
                     choose(breaks, 0, raw(boundaries[i - 1].column));
      lasts |= uint64_t{breaks} << (i - 1);
      line += breaks;
      lines[line] = raw(boundaries[i].line) - raw(first.line);
    }
    Head head{out.size(), first.line, first.column};
    out.add(lasts);
    head.low_width = EliasFano::write(distances, out);
    head.line_width = std::bit_width(lines[line]);
    out.add_bits(std::span(lines).first(line + 1), head.line_width);
    return head;
  }

  TokenBlock(const Head& head, const std::byte* body)
      : first_{head.line, head.column},
        lasts_(load<uint64_t>(body)),
        distances_(body + sizeof lasts_, head.low_width),
        line_width_(head.line_width) {}

  [[gnu::always_inline]] Position operator[](uint32_t i) const {
    const uint64_t passed = lasts_ & bits_below(i);
    // On the first line this is boundary 0, whose distance is 0.
    const uint32_t anchor = std::bit_width(passed | 1) - 1;
    const uint32_t carried = choose(passed == 0, raw(first_.column), 0);
    return {line(std::popcount(passed)), Column{carried + distances_[i] - distances_[anchor]}};
  }

  /// From boundary `i` to the next, which is in this block.
  [[gnu::always_inline]] Range token(uint32_t i) const {
    const Position start = (*this)[i];
    if ((lasts_ >> i & 1) != 0) [[unlikely]] {
      return {start, (*this)[i + 1]};
    }
    return {start, {start.line, Column{raw(start.column) + distances_[i + 1] - distances_[i]}}};
  }

  /// A block with its bits undone, for one who asks about most of its boundaries.
  class Unpacked {
   public:
    void assign(const TokenBlock& block) {
      lasts_ = block.lasts_;
      block.distances_.unpack(distances_);
      lines_[0] = {raw(block.first_.line), -raw(block.first_.column)};
      uint32_t passed = 1;
      for (uint64_t rest = lasts_; rest != 0; rest &= rest - 1, ++passed) {
        lines_[passed] = {raw(block.line(passed)), distances_[std::countr_zero(rest)]};
      }
    }

    Position operator[](uint32_t i) const {
      const LineStart& start = lines_[std::popcount(lasts_ & bits_below(i))];
      return {Line{start.line}, Column{distances_[i] - start.distance}};
    }

   private:
    struct LineStart {
      uint32_t line;
      uint32_t distance;
    };

    uint64_t lasts_ = 0;
    EliasFano::Values distances_;
    std::array<LineStart, size> lines_;
  };

 private:
  Line line(uint32_t passed) const {
    return Line{raw(first_.line) + load_bits(distances_.end(), passed, line_width_)};
  }

  Position first_;
  uint64_t lasts_;
  EliasFano distances_;
  uint32_t line_width_;
};

}  // namespace locbench::succinct
