// The nodes of `succinct`: the token spans of 64 nodes. In post-order their ends never go down.
//
//   head | body's place 32 | first end 32 | low width 8 | excess width 8 |
//   body | is long 64 | sizes, lowest 4 bits | ends less the first, in Elias-Fano | excess |
//
// Most nodes have fewer than 16 tokens. Only the long ones store the rest of their size. A block
// whose ends do go down, as in a rewritten tree or in pre-order, holds its token spans as they are.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "layouts/parts/elias_fano.hpp"
#include "layouts/records.hpp"

namespace locbench::succinct {

class NodeBlock {
 public:
  static constexpr uint32_t size = EliasFano::size;
  using Entry = TokenSpan;
  using Entries = std::array<TokenSpan, size>;

  struct [[gnu::packed]] Head {
    uint32_t body;
    uint32_t end;
    uint8_t low_width;
    uint8_t excess_width;
  };

  static Head write(const Entries& nodes, ByteWriter& out) {
    Head head{out.size(), raw(nodes[0].end)};
    if (!std::ranges::is_sorted(nodes, {}, &TokenSpan::end)) [[unlikely]] {
      head.excess_width = unpacked;
      out.add(nodes);
      return head;
    }
    EliasFano::Values ends;
    EliasFano::Values sizes;
    EliasFano::Values excesses;
    uint64_t longs = 0;
    uint32_t excess_bits = 0;
    for (uint32_t i = 0; i < size; ++i) {
      ends[i] = raw(nodes[i].end) - head.end;
      sizes[i] = nodes[i].size();
      const uint32_t excess = sizes[i] >> short_width;
      excesses[std::popcount(longs)] = excess;
      longs |= uint64_t{excess != 0} << i;
      excess_bits |= excess;
    }
    out.add(longs);
    out.add_bits(sizes, short_width);
    head.low_width = EliasFano::write(ends, out);
    head.excess_width = std::bit_width(excess_bits);
    out.add_bits(std::span(excesses).first(std::popcount(longs)), head.excess_width);
    return head;
  }

  NodeBlock(const Head& head, const std::byte* body)
      : first_end_(head.end),
        longs_(load<uint64_t>(body)),
        sizes_(body + sizeof longs_),
        ends_(sizes_ + size * short_width / 8, head.low_width),
        excess_width_(head.excess_width) {}

  [[gnu::always_inline]] TokenSpan operator[](uint32_t i) const {
    if (excess_width_ == unpacked) [[unlikely]] {
      return load<TokenSpan>(sizes_ - sizeof longs_, i);
    }
    const uint32_t end = first_end_ + ends_[i];
    const uint32_t excess =
        load_bits(ends_.end(), std::popcount(longs_ & bits_below(i)), excess_width_);
    const uint32_t tokens = load_bits(sizes_, i, short_width) |
                            choose((longs_ >> i & 1) != 0, excess << short_width, 0);
    return {TokenId{end - tokens}, TokenId{end}};
  }

 private:
  static constexpr uint32_t short_width = 4;
  static constexpr uint8_t unpacked = 255;

  uint32_t first_end_;
  uint64_t longs_;
  const std::byte* sizes_;
  EliasFano ends_;
  uint32_t excess_width_;
};

}  // namespace locbench::succinct
