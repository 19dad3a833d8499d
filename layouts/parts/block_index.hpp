// A line index that knows the position at which every 64 bytes begin, and finds the rest in their
// marks. `rank` stores the marks and `checkpoint` takes them from the text again.
//
// Offset to position is one block, with no search and no branch on the data. The way back searches
// the blocks of 64 lines. A byte-order mark is cut off before the blocks are counted.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <string_view>

#include "layouts/parts/block_marks.hpp"
#include "layouts/parts/line_search.hpp"

namespace locbench {

/// One more than the whole ones, so that the end of the text has a block.
constexpr uint32_t block_count(std::string_view text) { return text.size() / block_size + 1; }

/// A Position that an array can leave uninitialised.
struct BlockStart {
  uint32_t line;
  uint32_t column;

  constexpr Position position() const { return {Line{line}, Column{column}}; }
};

/// `Blocks` is made from the text and the encoding. It is given each block in order, through
/// `set_plain` up to the first with a CR or a wide character and through `set` from there on. It
/// answers `start` and `marks`, or `lf` in place of `marks` if it has had only plain blocks.
template <class Blocks>
class BlockIndex {
 public:
  BlockIndex() = default;
  BlockIndex(std::string_view text, Encoding encoding)
      : first_(byte_order_mark_size(text)),
        size_(text.size() - first_),
        blocks_(text.substr(first_), encoding) {
    text.remove_prefix(first_);
    BlockStart start{};
    const uint32_t plain = first_ == 0 ? scan_plain(text, start) : 0;
    if (plain < block_count(text)) {
      form_ = encoding == Encoding::utf8 ? Form::bytes : Form::units;
      scan_rest(text, plain, start, encoding);
    }
    group_lines(block_count(text));
  }

  [[gnu::always_inline]] Position position(Offset offset) const {
    uint32_t at = raw(offset);
    if (form_ == Form::plain) [[likely]] {
      const uint32_t block = at / block_size;
      return after_bytes(blocks_.start(block).position(), blocks_.lf(block), at % block_size);
    }
    at = std::max(at, first_) - first_;
    if (form_ == Form::bytes) return byte_position(at);
    const uint32_t block = at / block_size;
    return after_units(blocks_.start(block).position(), blocks_.marks(block), at % block_size);
  }

  Range range(Span span) const { return {position(span.start), position(span.end)}; }

  Offset offset(Position position) const {
    if (raw(position.line) > last_line_) return Offset{first_ + size_};
    const uint32_t block = block_of(position);
    const BlockStart start = blocks_.start(block);
    const BlockMarks marks =
        form_ == Form::plain ? BlockMarks::plain(blocks_.lf(block)) : blocks_.marks(block);
    const uint64_t ends = marks.line_ends();
    const uint32_t lines = raw(position.line) - start.line;
    const uint32_t from = choose(lines == 0, 0, kernel::select(ends, (lines - 1) % block_size) + 1);
    const uint32_t columns = raw(position.column) - choose(lines == 0, start.column, 0);
    const uint32_t wanted = form_ == Form::units ? byte_of_unit(marks, from, columns)
                                                 : from + std::min(columns, block_size);
    const uint32_t line_end = from + std::countr_zero(ends >> from);
    const uint32_t base = block * block_size;
    const uint32_t at = base + std::min({wanted, line_end, size_ - base});
    return Offset{form_ == Form::plain ? at : first_ + snapped(at)};
  }

 private:
  /// Whether the file is ASCII without a CR, and if it is not, what a column counts.
  enum class Form : uint8_t { plain, bytes, units };

  /// No block has more lines, so one begins in every group but perhaps the last.
  static constexpr uint32_t group_size = block_size;

  /// The start of the next block, where a column is a byte.
  static BlockStart pass_bytes(BlockStart start, uint64_t ends) {
    return {start.line + std::popcount(ends),
            choose(ends == 0, start.column, 0) + std::countl_zero(ends)};
  }

  static BlockStart pass_units(BlockStart start, BlockMarks marks) {
    const uint64_t ends = marks.line_ends();
    const uint64_t last_line = ends == 0 ? ~uint64_t{0} : ~(~uint64_t{0} >> std::countl_zero(ends));
    return {start.line + std::popcount(ends), choose(ends == 0, start.column, 0) +
                                                  std::popcount(marks.characters & last_line) +
                                                  std::popcount(marks.breaks & last_line)};
  }

  /// Returns how many blocks were plain.
  uint32_t scan_plain(std::string_view text, BlockStart& next) {
    BlockStart start = next;
    uint32_t block = 0;
    for (; block < block_count(text); ++block) {
      const ByteMasks masks = masks_at(text, size_t{block} * block_size);
      if ((masks.cr | masks.non_ascii) != 0) break;
      blocks_.set_plain(block, start, masks.lf);
      start = pass_bytes(start, masks.lf);
    }
    next = start;
    last_line_ = start.line;
    return block;
  }

  void scan_rest(std::string_view text, uint32_t block, BlockStart start, Encoding encoding) {
    for (; block < block_count(text); ++block) {
      const size_t base = size_t{block} * block_size;
      const BlockMarks marks = marks_at(text, base, masks_at(text, base), encoding);
      blocks_.set(block, start, marks);
      start = encoding == Encoding::utf8 ? pass_bytes(start, marks.line_ends())
                                         : pass_units(start, marks);
    }
    last_line_ = start.line;
  }

  void group_lines(uint32_t blocks) {
    const uint32_t groups = last_line_ / group_size + 1;
    group_blocks_ = std::make_unique_for_overwrite<uint32_t[]>(groups + 1);
    group_blocks_[0] = 0;
    group_blocks_[groups] = blocks - 1;
    for (uint32_t block = 0; block < blocks; ++block) {
      group_blocks_[blocks_.start(block).line / group_size + 1] = block;
    }
  }

  /// The last block that doesn't begin after `wanted`.
  uint32_t block_of(Position wanted) const {
    const uint32_t group = raw(wanted.line) / group_size;
    const uint32_t first = group_blocks_[group];
    return last_index_not_after(first, group_blocks_[group + 1] - first + 1, [&](uint32_t block) {
      return order_of(blocks_.start(block).position()) > order_of(wanted);
    });
  }

  /// The start of the character or CRLF that an offset is in.
  uint32_t snapped(uint32_t at) const {
    const uint32_t block = at / block_size;
    const uint32_t base = block * block_size;
    const uint64_t passed = blocks_.marks(block).last_bytes() & bits_below(at % block_size);
    if (passed != 0 || block == 0) return base + std::bit_width(passed);
    return base - std::countl_zero(blocks_.marks(block - 1).last_bytes());
  }

  Position byte_position(uint32_t at) const {
    const uint32_t block = at / block_size;
    const Position inside = after_bytes(blocks_.start(block).position(),
                                        blocks_.marks(block).line_ends(), at % block_size);
    return {inside.line, Column{raw(inside.column) - (at - snapped(at))}};
  }

  uint32_t first_ = 0;  ///< The size of the byte-order mark.
  uint32_t size_ = 0;   ///< Without it.
  uint32_t last_line_ = 0;
  Form form_ = Form::plain;
  Blocks blocks_;
  /// Entry g + 1 is the last block that begins in the lines of group g or before.
  std::unique_ptr<uint32_t[]> group_blocks_;
};

}  // namespace locbench
