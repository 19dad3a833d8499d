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
// A query pays for multibyte characters and stray line ends only if its own line has them.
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

#include "line_starts.hpp"
#include "text_survey.hpp"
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
    const auto size = static_cast<uint32_t>(text.size());
    const TextSurvey survey(text, [&](uint32_t block, uint64_t marks) {
      if (!unusual_) unusual().wide.reserve(size);
      unusual_->wide.add(64 * block, marks);
    });
    if (unusual_) {
      unusual_->wide.finish(size);
      unusual_->mark_size = text.substr(0, 3) == "\xEF\xBB\xBF" ? 3 : 0;
    }
    starts_ = LineStarts(text, survey);
    if (survey.has_cr) set_usual_end(LineEnd::crlf);
    if (!survey.has_mixed_ends()) return;
    list_line_ends([&](uint32_t line) {
      const uint32_t last = starts_.start(line + 1) - 1;
      if (text[last] == '\r') return LineEnd::cr;
      return last > 0 && text[last - 1] == '\r' ? LineEnd::crlf : LineEnd::lf;
    });
    for (const OtherEnd& other : unusual_->other_ends) starts_.set_mark(other.first, true);
  }

  LineTable(LineTable&& other) noexcept { *this = std::move(other); }
  LineTable& operator=(LineTable&& other) noexcept {
    starts_ = std::exchange(other.starts_, {});
    unusual_ = std::exchange(other.unusual_, {});
    encoding_ = other.encoding_;
    set_usual_end(other.usual_end_);
    return *this;
  }

  /// In bytes.
  uint32_t size() const { return starts_.size(); }
  /// At least 1. After a last line end comes an empty line.
  uint32_t line_count() const { return starts_.last_line() + 1; }

  Position position(uint32_t offset) const {
    // Looking ahead puts the LF of a CRLF before its line, and so on the longer path.
    const uint32_t ahead = usual_size_ - 1;
    if (LOCBENCH_EXPECT(offset >= starts_.near_size(), 0)) {
      if (offset >= size()) return any_position(offset);
      if (const auto* found = starts_.long_line_at(offset + ahead)) {
        if (offset < found->start || starts_.is_marked(found->line, found->start)) {
          return marked_position(offset, found->line);
        }
        return {found->line, offset - found->start};
      }
    }
    const uint32_t line = starts_.near_line_of(offset, ahead);
    const uint32_t column = starts_.column(line, offset);
    if (LOCBENCH_EXPECT(column >= LineStarts::long_line, 0)) return marked_position(offset, line);
    return {line, column};
  }

  /// Two offsets in order, and neither past the end.
  Extent clamped(uint32_t a, uint32_t b) const {
    return LOCBENCH_EXPECT(a <= b && b <= size(), 1) ? Extent{a, b} : reordered(a, b, size());
  }

  Range range(Extent bytes) const { return {position(bytes.start), position(bytes.end)}; }

  uint32_t offset(Position position) const {
    const auto [line, column] = position;
    if (LOCBENCH_EXPECT(line >= starts_.last_line() || !starts_.is_plain(line) ||
                            column > starts_.plain_length(line) - usual_size_,
                        0)) {
      return marked_offset(line, column);
    }
    return starts_.plain_start(line) + column;
  }

  /// A line's text, without its line end or a byte-order mark.
  Extent line_extent(uint32_t line) const {
    if (line >= line_count() || starts_.is_empty()) return {size(), size()};
    return {first_column(line), starts_.start(line + 1) - size_of(line_end(line))};
  }

  /// Replaces the text between two positions, given in either order. Gives the bytes that were
  /// replaced, for you to do the same to your text. A byte-order mark at the start stays, and
  /// one in `text` is an ordinary character.
  Extent edit(Position start, Position end, std::string_view text) {
    const auto [from, to] = std::minmax({offset(start), offset(end)});
    if (text.size() > largest_text - (size() - (to - from))) std::abort();
    if (starts_.is_empty()) *this = LineTable({}, encoding_);
    const uint32_t new_size = size() - (to - from) + static_cast<uint32_t>(text.size());
    unusual().wide.edit(from, to, text, new_size);
    edit_lines(from, to, text, new_size);
    if (unusual_->is_empty()) unusual_.reset();
    return {from, to};
  }

  /// The members that own heap blocks, for a tool that walks the heap.
  auto owned() const { return std::tie(starts_, unusual_); }

 private:
  enum class LineEnd : uint8_t { lf, cr, crlf };
  using OtherEnd = std::pair<uint32_t, LineEnd>;

  /// What an ASCII file with one kind of line end doesn't have. The lines that it concerns are
  /// marked in `starts_`, and no query about another line reads it.
  struct Unusual {
    WideCharacters wide;
    /// By line, the ends that differ from the usual one.
    List<OtherEnd> other_ends;
    uint32_t mark_size;

    auto owned() const { return std::tie(wide, other_ends); }
    bool is_empty() const { return wide.is_empty() && other_ends.empty(); }
  };

  static uint32_t size_of(LineEnd end) { return end == LineEnd::crlf ? 2 : 1; }

  void set_usual_end(LineEnd end) {
    usual_end_ = end;
    usual_size_ = size_of(end);
  }

  /// Out of line, or GCC moves the caller's offsets through vector registers.
  LOCBENCH_ATTRIBUTE(noinline) static Extent reordered(uint32_t a, uint32_t b, uint32_t size) {
    return {std::min({a, b, size}), std::min(std::max(a, b), size)};
  }

  Unusual& unusual() {
    if (!unusual_) unusual_.reset(new Unusual{WideCharacters(encoding_), {}, 0});
    return *unusual_;
  }

  bool has_wide() const { return unusual_ && !unusual_->wide.is_empty(); }

  uint32_t first_column(uint32_t line) const {
    return line == 0 && unusual_ ? unusual_->mark_size : starts_.start(line);
  }

  List<OtherEnd>::iterator other_ends_from(uint32_t line) const {
    return std::lower_bound(unusual_->other_ends.begin(), unusual_->other_ends.end(),
                            OtherEnd{line, LineEnd::lf});
  }

  /// The last line has none, and counts as ending in one byte.
  LineEnd line_end(uint32_t line) const {
    if (line == starts_.last_line()) return LineEnd::lf;
    if (!unusual_ || unusual_->other_ends.empty()) return usual_end_;
    const auto other = other_ends_from(line);
    return other != unusual_->other_ends.end() && other->first == line ? other->second : usual_end_;
  }

  /// Takes the commonest end of up to 64 lines, spread over the file, as the usual one.
  template <class EndOf>
  LOCBENCH_ATTRIBUTE(noinline) void list_line_ends(const EndOf& end_of) {
    const uint32_t count = starts_.last_line();
    uint32_t votes[3] = {};
    for (uint64_t line = 0; line < count; line += count / 64 + 1) {
      ++votes[static_cast<int>(end_of(static_cast<uint32_t>(line)))];
    }
    const auto usual = static_cast<LineEnd>(std::max_element(votes, votes + 3) - votes);
    List<OtherEnd> others;
    for (uint32_t line = 0; line < count; ++line) {
      if (const LineEnd end = end_of(line); end != usual) others.emplace_back(line, end);
    }
    others.shrink_to_fit();
    unusual().other_ends = std::move(others);
    set_usual_end(usual);
  }

  /// From `first` up to and including `last`.
  void set_marks(uint32_t first, uint32_t last) {
    for (uint32_t line = first; line <= last; ++line) {
      const bool is_wide =
          has_wide() && unusual_->wide.has_any(starts_.start(line), line_extent(line).end);
      starts_.set_mark(line, is_wide || line_end(line) != usual_end_);
    }
  }

  /// `offset` is on that line, or just before it.
  LOCBENCH_ATTRIBUTE(noinline) Position marked_position(uint32_t offset, uint32_t line) const {
    const uint32_t start = starts_.start(line);
    if (offset < start) return any_position(offset);
    if (!unusual_) return {line, offset - start};
    if (start < unusual_->mark_size ||
        (!unusual_->other_ends.empty() && offset + 1 == starts_.start(line + 1))) {
      return any_position(offset);
    }
    return {line, has_wide() ? unusual_->wide.column(start, offset) : offset - start};
  }

  /// Also for the offsets that a token seldom has.
  LOCBENCH_ATTRIBUTE(noinline) Position any_position(uint32_t offset) const {
    if (starts_.is_empty()) return {};
    const uint32_t line = starts_.line_of(std::min(offset, size()));
    const auto [start, end] = line_extent(line);
    offset = std::clamp(offset, start, end);
    return {line, has_wide() ? unusual_->wide.column(start, offset) : offset - start};
  }

  LOCBENCH_ATTRIBUTE(noinline) uint32_t marked_offset(uint32_t line, uint32_t column) const {
    if (line >= line_count() || starts_.is_empty()) return size();
    const uint32_t start = first_column(line), last = starts_.start(line + 1) - 1;
    uint32_t offset = last;
    if (column < last - start) {
      offset = has_wide() && starts_.is_marked(line, start)
                   ? unusual_->wide.offset(start, last, column)
                   : start + column;
    }
    return offset == last && line_end(line) == LineEnd::crlf ? last - 1 : offset;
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
    List<uint32_t> starts;
    List<LineEnd> ends;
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
    if (unusual_->other_ends.size() <= line_count() / 2) {
      return set_marks(first, first + static_cast<uint32_t>(starts.size()));
    }
    list_line_ends([this](uint32_t line) { return line_end(line); });
    set_marks(0, starts_.last_line());
  }

  /// The ends of the lines from `first` up to but not including `end` give way to `added`.
  void edit_line_ends(uint32_t first, uint32_t end, const List<LineEnd>& added) {
    List<OtherEnd> others;
    for (uint32_t i = 0; i < added.size(); ++i) {
      if (added[i] != usual_end_) {
        others.emplace_back(first + i, added[i]);
      }
    }
    List<OtherEnd>& all = unusual_->other_ends;
    const auto rest = all.erase(other_ends_from(first), other_ends_from(end));
    const uint32_t more_lines = static_cast<uint32_t>(added.size()) - (end - first);
    std::for_each(rest, all.end(), [&](OtherEnd& other) { other.first += more_lines; });
    all.insert(rest, others.begin(), others.end());
  }

  LineStarts starts_;
  std::unique_ptr<Unusual> unusual_;
  Encoding encoding_ = Encoding::utf16;
  LineEnd usual_end_ = LineEnd::lf;
  /// Of `usual_end_`, in bytes.
  uint32_t usual_size_ = 1;
};

}  // namespace LOCBENCH_TARGET
}  // namespace locbench::standalone
