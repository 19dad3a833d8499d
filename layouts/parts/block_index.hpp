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
#include <tuple>

#include "layouts/parts/block_marks.hpp"
#include "layouts/parts/line_search.hpp"

namespace locbench {

/// `Blocks` is made from the text and the encoding, and is given each block in order through `set`:
/// PlainBlocks up to the first CR or wide character, and MarkedBlocks from there on. If it has had
/// only the former it answers `plain`, and otherwise `marked`, for every block.
template <class Blocks>
class BlockIndex {
 public:
  BlockIndex() = default;
  BlockIndex(std::string_view text, Encoding encoding)
      : size_(text.size() - byte_order_mark_size(text)),
        first_(byte_order_mark_size(text)),
        blocks_(text.substr(first_), encoding) {
    scan(text.substr(first_), encoding);
    group_lines(block_count(text.substr(first_)));
  }

  [[gnu::always_inline]] Position position(Offset offset) const {
    if (raw(offset) < plain_size_) [[likely]] {
      return plain_position(raw(offset));
    }
    if (form_ == Form::plain) return size_ == 0 ? Position{} : plain_position(size_);
    const uint32_t at = std::min(std::max<uint32_t>(raw(offset), first_) - first_, size_);
    if (form_ == Form::bytes) return byte_position(at);
    const MarkedBlock& block = blocks_.marked(at / block_size);
    return after_units(block.start, block.marks, at % block_size);
  }

  Range range(Span span) const { return {position(span.start), position(span.end)}; }

  Offset offset(Position position) const {
    if (raw(position.line) >= lines_) return Offset{first_ + size_};
    const uint32_t block = block_of(position);
    const BlockStart start = blocks_.start(block);
    const BlockMarks marks = form_ == Form::plain ? BlockMarks::plain(blocks_.plain(block).lf)
                                                  : blocks_.marked(block).marks;
    const uint64_t ends = marks.line_ends();
    const uint32_t lines = raw(position.line) - start.line;
    const uint32_t from = choose(lines == 0, 0, kernel::select(ends, (lines - 1) % block_size) + 1);
    const uint32_t columns = raw(position.column) - choose(lines == 0, start.column, 0);
    const uint32_t wanted = form_ == Form::units ? byte_of_unit(marks, from, columns)
                                                 : from + std::min(columns, block_size);
    const uint32_t line_end = from + std::countr_zero(ends >> from);
    const uint32_t base = block * block_size;
    const uint32_t at = base + std::min({wanted, line_end, size_ - base});
    return Offset{form_ == Form::plain ? at : first_ + snapped(at, marks)};
  }

  auto owned() const { return std::tie(blocks_, group_blocks_); }

 private:
  /// Whether the file is ASCII without a CR, and if it is not, what a column counts.
  enum class Form : uint8_t { plain, bytes, units };

  /// Lines. No block has more, so a block begins at most one group after the block before it.
  static constexpr uint32_t group_size = block_size;
  /// Grouping looks at every fourth block, or it would take a quarter of the build.
  static constexpr uint32_t stride = 4;

  void scan(std::string_view text, Encoding encoding) {
    BlockStart start{};
    size_t block = 0;
    const auto add_plain = [&](uint64_t lf) {
      blocks_.set(block++, PlainBlock{lf, start});
      start = pass_bytes(start, lf);
    };
    if (first_ == 0) {
      const ByteMasks next = masks_at(text, scan_plain(text, add_plain));
      if (next.plain) add_plain(next.lf);
    }
    for (; block < block_count(text); ++block) {
      form_ = encoding == Encoding::utf8 ? Form::bytes : Form::units;
      const BlockMarks marks = marks_at(text, block * block_size, encoding);
      blocks_.set(block, MarkedBlock{marks, start});
      start = encoding == Encoding::utf8 ? pass_bytes(start, marks.line_ends())
                                         : pass_units(start, marks);
    }
    lines_ = start.line + 1;
    plain_size_ = form_ == Form::plain ? size_ : 0;
  }

  void group_lines(uint32_t blocks) {
    const uint32_t groups = (lines_ - 1) / group_size + 1;
    group_blocks_ = std::make_unique_for_overwrite<uint32_t[]>(groups + stride);
    group_blocks_[0] = 0;
    group_blocks_[groups] = blocks - 1;
    for (uint32_t block = 0; block < blocks; block += stride) {
      std::fill_n(&group_blocks_[blocks_.start(block).line / group_size + 1], stride, block);
    }
  }

  /// The last block that doesn't begin after `wanted`.
  uint32_t block_of(Position wanted) const {
    const uint32_t group = raw(wanted.line) / group_size;
    const uint32_t first = group_blocks_[group];
    const uint32_t end = std::min(group_blocks_[group + 1] + stride, size_ / block_size + 1);
    return last_index_not_after(first, end - first, [&](uint32_t block) {
      return order_of(blocks_.start(block).position()) > order_of(wanted);
    });
  }

  /// The start of the character or CRLF that an offset is in, given its block's marks.
  uint32_t snapped(uint32_t at, BlockMarks marks) const {
    const uint32_t base = at - at % block_size;
    const uint64_t passed = marks.last_bytes() & bits_below(at % block_size);
    if (passed != 0 || base == 0) return base + std::bit_width(passed);
    return base - std::countl_zero(blocks_.marked(at / block_size - 1).marks.last_bytes());
  }

  [[gnu::always_inline]] Position plain_position(uint32_t at) const {
    const PlainBlock& block = blocks_.plain(at / block_size);
    return after_bytes(block.start, block.lf, at % block_size);
  }

  /// Out of line, or its registers would slow the other forms.
  [[gnu::noinline]] Position byte_position(uint32_t at) const {
    const MarkedBlock& block = blocks_.marked(at / block_size);
    const Position inside = after_bytes(block.start, block.marks.line_ends(), at % block_size);
    return {inside.line, Column{raw(inside.column) - (at - snapped(at, block.marks))}};
  }

  uint32_t size_ = 0;   ///< Without the byte-order mark.
  uint32_t lines_ = 0;  ///< 0 until it is built.
  /// The size if the form is plain, and else 0, so that one comparison tests both.
  uint32_t plain_size_ = 0;
  uint8_t first_ = 0;  ///< The size of that mark.
  Form form_ = Form::plain;
  Blocks blocks_;
  /// Entry g + 1 is within a stride of the last block that begins in group g or before.
  std::unique_ptr<uint32_t[]> group_blocks_;
};

}  // namespace locbench
