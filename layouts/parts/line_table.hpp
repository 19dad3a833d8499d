// A file's line starts in bytes, beside its text: all of a line index but the search for a line.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "layouts/parts/line_search.hpp"
#include "layouts/parts/text_blocks.hpp"

namespace locbench {

/// It never reads the text of an ASCII file whose lines end in LF.
class LineTable {
 public:
  LineTable() = default;
  LineTable(std::string_view text, Encoding encoding) : text_(text), encoding_(encoding) { scan(); }

  /// A table that has no lines until `scan` is called.
  static LineTable unscanned(std::string_view text, Encoding encoding) {
    LineTable table;
    table.text_ = text;
    table.encoding_ = encoding;
    return table;
  }

  void scan() {
    const TextSummary summary = summarise(text_);
    starts_ = line_starts(text_, summary.lines);
    snaps_ = !summary.ascii || summary.has_cr;
    decodes_ = !summary.ascii && encoding_ != Encoding::utf8;
  }

  std::span<const uint32_t> starts() const { return starts_; }

  /// Whether the offset needs no `last_position`. An index asks this before it searches.
  bool is_inside(Offset offset) const { return raw(offset) < text_.size(); }
  bool is_inside(Span span) const { return span.start <= span.end && is_inside(span.end); }

  [[gnu::noinline]] Position last_position() const {
    if (starts_.empty()) return {};
    return position(Offset(text_.size()), starts_.size() - 1);
  }

  /// The position of an offset that is on `line`.
  Position position(Offset offset, uint32_t line) const {
    return {Line{line}, Column{units(starts_[line], snapped(offset))}};
  }

  /// The range of a span that starts on `line`. Its end is looked for, and decoded, from its start.
  Range range(Span span, uint32_t line) const {
    const uint32_t from = snapped(span.start);
    const uint32_t to = snapped(span.end);
    const uint32_t column = units(starts_[line], from);
    const uint32_t end_line = search_line_near(starts_, to, line);
    const uint32_t end_column =
        end_line == line ? column + units(from, to) : units(starts_[end_line], to);
    return {{Line{line}, Column{column}}, {Line{end_line}, Column{end_column}}};
  }

  Offset offset(Position position) const {
    const size_t line = raw(position.line);
    if (line >= starts_.size()) return Offset(text_.size());
    const uint32_t start = starts_[line];
    if (decodes_) return Offset{seek(text_, start, {position.line, {}}, position, encoding_)};
    const uint32_t last = line + 1 < starts_.size() ? starts_[line + 1] - 1 : text_.size();
    return Offset{snapped(Offset{start + std::min(raw(position.column), last - start)})};
  }

  auto owned() const { return std::tie(starts_); }

 private:
  uint32_t snapped(Offset offset) const { return snaps_ ? snap(text_, raw(offset)) : raw(offset); }

  uint32_t units(uint32_t from, uint32_t to) const {
    return decodes_ ? units_between(text_, from, to, encoding_) : to - from;
  }

  std::string_view text_;
  std::vector<uint32_t> starts_;
  Encoding encoding_{};
  bool snaps_ = false;
  bool decodes_ = false;
};

}  // namespace locbench
