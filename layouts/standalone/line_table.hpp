// A file's byte offsets as lines and columns, and back, without its text.
//
//   LineTable lines(text, Encoding::utf16);
//   Position at = lines.position(offset);
//   lines.edit(start, end, "new text");   // as in LSP's didChange
//
// Lines end at LF, CRLF or a lone CR. Lines and columns count from 0, and a byte-order mark has no
// column. An offset inside a character or a CRLF means the start of it, and so does a column. An
// offset or a line past the end means the end, and a column past a line's end means the line's end.
// Text that is not UTF-8 gets right lines, and columns that are only approximate.
//
// Any number of threads may call the const members at once. `edit` needs the table to itself.
// It needs C++17 and the headers beside it, and neither exceptions nor RTTI.
//
// Copyright (c) 2026 The locbench authors. SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "line_starts.hpp"
#include "wide_characters.hpp"

namespace locbench::standalone {
inline namespace LOCBENCH_TARGET {

struct Position {
  uint32_t line = 0;
  uint32_t column = 0;

  friend bool operator==(Position a, Position b) {
    return a.line == b.line && a.column == b.column;
  }
  friend bool operator!=(Position a, Position b) { return !(a == b); }
  friend bool operator<(Position a, Position b) {
    return std::tie(a.line, a.column) < std::tie(b.line, b.column);
  }
};

/// The end is exclusive.
struct Range {
  Position start;
  Position end;

  friend bool operator==(Range a, Range b) { return a.start == b.start && a.end == b.end; }
  friend bool operator!=(Range a, Range b) { return !(a == b); }
};

/// Byte offsets. The end is exclusive.
struct Extent {
  uint32_t start = 0;
  uint32_t end = 0;

  friend bool operator==(Extent a, Extent b) { return a.start == b.start && a.end == b.end; }
  friend bool operator!=(Extent a, Extent b) { return !(a == b); }
};

class LineTable {
 public:
  /// With a larger text, the constructor and `edit` call `std::abort`.
  static constexpr size_t largest_text = UINT32_MAX - 128;

  /// Of an empty file.
  LineTable() = default;

  explicit LineTable(std::string_view text, Encoding encoding = Encoding::utf16)
      : encoding_(encoding) {
    if (text.size() > largest_text) std::abort();
    bool has_cr = false;
    starts_.scan(text, [&](uint32_t base, const ByteMasks& masks) {
      has_cr |= masks.cr != 0;
      if (masks.continuation != 0) unusual().wide.add(base, masks.continuation);
    });
    if (has_cr) read_line_ends(text);
    if (text.substr(0, 3) == "\xEF\xBB\xBF") unusual().mark_size = 3;
    if (unusual_) unusual_->wide.finish(size());
    find_plain_lines();
  }

  LineTable(LineTable&& other) noexcept { *this = std::move(other); }
  LineTable& operator=(LineTable&& other) noexcept {
    starts_ = std::exchange(other.starts_, {});
    unusual_ = std::exchange(other.unusual_, {});
    plain_lines_ = std::exchange(other.plain_lines_, {});
    plain_bytes_ = std::exchange(other.plain_bytes_, {});
    encoding_ = other.encoding_;
    return *this;
  }

  /// In bytes.
  uint32_t size() const { return starts_.size(); }
  /// At least 1. After a last line end comes an empty line.
  uint32_t line_count() const { return starts_.lines(); }

  Position position(uint32_t offset) const {
    if (LOCBENCH_EXPECT(!plain_bytes_.holds(offset), 0)) return unusual_position(offset);
    const size_t line = starts_.compact_line_of(offset);
    return {static_cast<uint32_t>(line), starts_.compact_distance(line, offset)};
  }

  /// Two offsets in order, and neither past the end.
  Extent clamped(uint32_t a, uint32_t b) const {
    return LOCBENCH_EXPECT(a <= b && b <= size(), 1) ? Extent{a, b} : reordered(a, b, size());
  }

  Range range(Extent bytes) const { return {position(bytes.start), position(bytes.end)}; }

  uint32_t offset(Position position) const {
    if (LOCBENCH_EXPECT(!plain_lines_.holds(position.line), 0)) return unusual_offset(position);
    const uint32_t start = starts_.compact_start(position.line);
    const uint32_t length =
        static_cast<uint16_t>(~starts_.compact_distance(position.line + 1, start));
    return start + std::min(position.column, length);
  }

  /// A line's text, without its line end or a byte-order mark.
  Extent line_extent(uint32_t line) const {
    if (line >= line_count() || starts_.is_empty()) return {size(), size()};
    return {line == 0 && unusual_ ? unusual_->mark_size : starts_.start(line),
            starts_.start(line + 1) - (line_end(line) == LineEnd::crlf ? 2 : 1)};
  }

  /// Replaces the text between two positions, given in either order. Gives the bytes that were
  /// replaced, for you to do the same to your text. A byte-order mark at the start stays, and
  /// one in `text` is an ordinary character.
  Extent edit(Position start, Position end, std::string_view text) {
    const auto [from, to] = std::minmax({offset(start), offset(end)});
    if (text.size() > largest_text - (size() - (to - from))) std::abort();
    if (starts_.is_empty()) starts_.scan({}, [](uint32_t, const ByteMasks&) {});
    const uint32_t new_size = size() - (to - from) + static_cast<uint32_t>(text.size());
    unusual().wide.edit(from, to, text, new_size);
    edit_lines(from, to, text, new_size);
    if (unusual_->is_empty()) unusual_.reset();
    find_plain_lines();
    return {from, to};
  }

  /// The members that own heap blocks, for a tool that walks the heap.
  auto owned() const { return std::tie(starts_, unusual_); }

 private:
  enum class LineEnd : uint8_t { lf, cr, crlf };
  using OtherEnd = std::pair<uint32_t, LineEnd>;

  struct Run {
    uint32_t first = 0;
    uint32_t count = 0;

    bool holds(uint32_t number) const { return number - first < count; }
  };

  /// What an ASCII file with LF doesn't have.
  struct Unusual {
    WideCharacters wide;
    /// By line, the ends that differ from the usual one.
    std::vector<OtherEnd> other_ends;
    LineEnd usual_end;
    uint32_t mark_size;

    auto owned() const { return std::tie(wide, other_ends); }
    bool has_cr() const { return usual_end != LineEnd::lf || !other_ends.empty(); }
    bool is_empty() const { return wide.is_empty() && !has_cr(); }
  };

  /// Out of line, or GCC moves the caller's offsets through vector registers.
  LOCBENCH_ATTRIBUTE(noinline) static Extent reordered(uint32_t a, uint32_t b, uint32_t size) {
    return {std::min({a, b, size}), std::min(std::max(a, b), size)};
  }

  Unusual& unusual() {
    if (!unusual_) unusual_.reset(new Unusual{WideCharacters(encoding_), {}, LineEnd::lf, 0});
    return *unusual_;
  }

  bool has_wide() const { return unusual_ && !unusual_->wide.is_empty(); }

  void find_plain_lines() {
    plain_lines_ = plain_bytes_ = {};
    if (!starts_.is_compact() || (unusual_ && unusual_->has_cr())) return;
    uint32_t first = 0;
    uint32_t end = line_count();
    if (has_wide()) {
      const auto [from, to] = unusual_->wide.longest_gap(size());
      if (from > 0) first = starts_.line_of(from - 1) + 1;
      if (to < size()) end = starts_.line_of(to);
      if (first >= end) return;
    }
    plain_lines_ = {first, end - first};
    plain_bytes_ = {starts_.start(first), starts_.start(end) - starts_.start(first)};
  }

  std::vector<OtherEnd>::iterator other_ends_from(uint32_t line) const {
    return std::lower_bound(unusual_->other_ends.begin(), unusual_->other_ends.end(),
                            OtherEnd{line, LineEnd::lf});
  }

  /// The last line has none, and counts as ending in one byte.
  LineEnd line_end(uint32_t line) const {
    if (!unusual_ || line + 1 == line_count()) return LineEnd::lf;
    const auto other = other_ends_from(line);
    return other != unusual_->other_ends.end() && other->first == line ? other->second
                                                                       : unusual_->usual_end;
  }

  void read_line_ends(std::string_view text) {
    const auto end_of = [&](uint32_t line) {
      const uint32_t last = starts_.start(line + 1) - 1;
      if (text[last] == '\r') return LineEnd::cr;
      return last > 0 && text[last - 1] == '\r' ? LineEnd::crlf : LineEnd::lf;
    };
    // The middle line is as likely as any to have the commonest end.
    unusual().usual_end = end_of((line_count() - 2) / 2);
    for (uint32_t line = 0; line + 1 < line_count(); ++line) {
      if (const LineEnd end = end_of(line); end != unusual_->usual_end) {
        unusual_->other_ends.emplace_back(line, end);
      }
    }
    unusual_->other_ends.shrink_to_fit();
  }

  /// It leaves to `rare_position` the offsets that a token seldom has.
  LOCBENCH_ATTRIBUTE(noinline) Position unusual_position(uint32_t offset) const {
    if (offset >= size()) return rare_position(offset);
    const uint32_t line = starts_.line_of(offset);
    if (!unusual_) return {line, offset - starts_.start(line)};
    const uint32_t start = std::max(starts_.start(line), unusual_->mark_size);
    if (offset < start || (unusual_->has_cr() && offset + 1 == starts_.start(line + 1))) {
      return rare_position(offset);
    }
    const WideCharacters& wide = unusual_->wide;
    if (wide.is_empty()) return {line, offset - start};
    const WideCharacters::Byte here = wide.byte_at(offset), first = wide.byte_at(start);
    if (here.continues || first.continues) return rare_position(offset);
    return {line, here.units_before - first.units_before};
  }

  LOCBENCH_ATTRIBUTE(noinline) Position rare_position(uint32_t offset) const {
    if (starts_.is_empty()) return {};
    offset = std::min(offset, size());
    const uint32_t line = starts_.line_of(offset);
    const Extent extent = line_extent(line);
    offset = std::max(extent.start, std::min(offset, extent.end));
    if (!has_wide()) return {line, offset - extent.start};
    const uint32_t units = unusual_->wide.place_of(offset).units;
    return {line, units - std::min(units, unusual_->wide.place_of(extent.start).units)};
  }

  LOCBENCH_ATTRIBUTE(noinline) uint32_t unusual_offset(Position position) const {
    const Extent extent = line_extent(position.line);
    const uint32_t length = extent.end - extent.start;
    if (position.column >= length) return extent.end;
    if (!has_wide()) return extent.start + position.column;
    const WideCharacters& wide = unusual_->wide;
    const uint64_t wanted = uint64_t{wide.place_of(extent.start).units} + position.column;
    // A unit takes one to four bytes. If those so far took one each, the first place is it.
    uint32_t first = extent.start + position.column;
    if (const auto place = wide.place_of(first); place.units == wanted) {
      return std::max(place.offset, extent.start);
    }
    const auto bytes =
        static_cast<uint32_t>(std::min<uint64_t>(length, uint64_t{position.column} * 4));
    for (uint32_t left = bytes - position.column + 1; left > 1; left -= left / 2) {
      first = wide.place_of(first + left / 2).units > wanted ? first : first + left / 2;
    }
    return std::max(wide.place_of(first).offset, extent.start);
  }

  /// A CR just before the edit, or an LF just after it, may become half of a CRLF. So both are read
  /// again with the new text.
  void edit_lines(uint32_t from, uint32_t to, std::string_view text, uint32_t new_size) {
    const uint32_t from_line = starts_.line_of(from);
    const uint32_t to_line = starts_.line_of(to);
    const bool after_cr =
        from_line > 0 && starts_.start(from_line) == from && line_end(from_line - 1) == LineEnd::cr;
    const bool before_lf =
        to < size() && starts_.start(to_line + 1) == to + 1 && line_end(to_line) == LineEnd::lf;
    std::vector<uint32_t> starts;
    std::vector<LineEnd> ends;
    bool last_is_cr = false;
    uint32_t next = from - (after_cr ? 1 : 0);
    const auto read = [&](char byte) {
      ++next;
      if (byte == '\n' && last_is_cr) {
        starts.back() = next;
        ends.back() = LineEnd::crlf;
      } else if (byte == '\n' || byte == '\r') {
        starts.push_back(next);
        ends.push_back(byte == '\n' ? LineEnd::lf : LineEnd::cr);
      }
      last_is_cr = byte == '\r';
    };
    if (after_cr) read('\r');
    for (const char byte : text) read(byte);
    if (before_lf) read('\n');
    const uint32_t first = from_line - (after_cr ? 1 : 0);
    const uint32_t end = to_line + (before_lf ? 1 : 0);
    edit_line_ends(first, end, ends);
    starts_.replace(first + 1, end + 1, starts, from - (after_cr ? 1 : 0), to, new_size);
  }

  /// The ends of the lines from `first` up to but not including `end` give way to `added`.
  void edit_line_ends(uint32_t first, uint32_t end, const std::vector<LineEnd>& added) {
    std::vector<OtherEnd> others;
    for (uint32_t i = 0; i < added.size(); ++i) {
      if (added[i] != unusual_->usual_end) {
        others.emplace_back(first + i, added[i]);
      }
    }
    std::vector<OtherEnd>& all = unusual_->other_ends;
    const auto rest = all.erase(other_ends_from(first), other_ends_from(end));
    const uint32_t more_lines = static_cast<uint32_t>(added.size()) - (end - first);
    std::for_each(rest, all.end(), [&](OtherEnd& other) { other.first += more_lines; });
    all.insert(rest, others.begin(), others.end());
  }

  LineStarts starts_;
  std::unique_ptr<Unusual> unusual_;
  /// The longest run of lines that are ASCII, in a file that has only LF and the 16-bit form. They
  /// take the short path, and one comparison tests both that and a query's range.
  Run plain_lines_;
  Run plain_bytes_;
  Encoding encoding_ = Encoding::utf16;
};

}  // namespace LOCBENCH_TARGET
}  // namespace locbench::standalone
