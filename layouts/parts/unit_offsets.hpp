// Offsets that count the columns' units, as JavaScript's do, so that a column is a subtraction and
// no query needs the text. BrighterScript's proposal and the alternatives that it rejects share
// them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "layouts/parts/bounding.hpp"
#include "layouts/parts/line_search.hpp"
#include "layouts/parts/trackers.hpp"

namespace locbench {

/// Half-open, in code units from the file's first column. The default is synthetic, and lies ahead
/// of every cursor.
struct UnitSpan {
  static constexpr uint32_t nowhere = std::numeric_limits<uint32_t>::max();

  uint32_t start = nowhere;
  uint32_t end = nowhere;

  constexpr bool located() const { return start != nowhere; }
  constexpr Side side(uint32_t cursor) const { return side_of(start, end, cursor); }

  constexpr std::optional<Span> offsets() const {
    return located() ? std::optional(Span{Offset{start}, Offset{end}}) : std::nullopt;
  }
};

/// Converts spans that come in order.
class UnitCounter {
 public:
  explicit UnitCounter(const Source& source) : tracker_(source) {}

  uint32_t units(Offset offset) { return tracker_.units(offset); }
  UnitSpan bounds(Span span) { return {tracker_.units(span.start), tracker_.units(span.end)}; }

 private:
  UnitTracker tracker_;
};

/// Makes the spans of one file, for embedded values that hold theirs in a member `span`.
class UnitSpans {
 public:
  explicit UnitSpans(const Source& source) : tokens_(source), empties_(source) {}

  UnitSpan token(const TokenRecord& token) { return tokens_.bounds(token.span); }

  UnitSpan node(const NodeRecord& node, const auto& host) {
    if (node.tokens.empty()) return empties_.at(node.span.start).bounds(node.span);
    return bounding(node, host, [](const auto& token) { return token.span; });
  }

 private:
  UnitCounter tokens_;
  AnyOrder<UnitCounter> empties_;
};

/// A range, given the line on which it starts. The end is looked for from there.
inline Range range_from_line(std::span<const uint32_t> starts, UnitSpan span, uint32_t line) {
  const uint32_t end_line = search_line_near(starts, span.end, line);
  return {{Line{line}, Column{span.start - starts[line]}},
          {Line{end_line}, Column{span.end - starts[end_line]}}};
}

inline Range range_by_search(std::span<const uint32_t> starts, UnitSpan span) {
  return range_from_line(starts, span, search_line(starts, span.start));
}

/// What turns one parse's offsets into locations.
struct UnitLines {
  static constexpr bool needs_text = false;

  explicit UnitLines(const Source& source)
      : uri(source.uri), starts(line_starts_in_units(source)) {}

  Location locate(UnitSpan span) const { return {uri, range_by_search(starts, span)}; }
  std::span<const uint32_t> line_starts() const { return starts; }

  auto owned() const { return std::tie(starts); }

  const Uri* uri;
  std::vector<uint32_t> starts;
};

/// The same, with the line starts found at the first query, as in TypeScript and rbs.
class LazyUnitLines {
 public:
  static constexpr bool needs_text = true;

  explicit LazyUnitLines(const Source& source)
      : uri(source.uri),
        text_(source.text.data()),
        size_(source.text.size()),
        encoding_(source.encoding) {}

  Location locate(UnitSpan span) const { return {uri, range_by_search(line_starts(), span)}; }

  std::span<const uint32_t> line_starts() const {
    if (!starts_) [[unlikely]] {
      scan();
    }
    return {starts_.get(), size_};
  }

  auto owned() const { return std::tie(starts_); }

  const Uri* uri;

 private:
  [[gnu::noinline]] void scan() const {
    const std::vector<uint32_t> found = line_starts_in_units({uri, {text_, size_}, encoding_});
    starts_ = std::make_unique_for_overwrite<uint32_t[]>(found.size());
    std::ranges::copy(found, starts_.get());
    size_ = found.size();
  }

  const char* text_;
  mutable std::unique_ptr<uint32_t[]> starts_;
  /// Of the text, and after the scan of the line starts. So it is no larger than UnitLines.
  mutable uint32_t size_;
  Encoding encoding_;
};

/// The last-hit cache: tries the line on which the range before started.
class LastHit {
 public:
  Range range(std::span<const uint32_t> starts, UnitSpan span) {
    line_ = search_line_near(starts, span.start, line_);
    return range_from_line(starts, span, line_);
  }

 private:
  uint32_t line_ = 0;
};

/// A column past the line's end gives the last unit of its line end. No item begins or ends between
/// that and the end of the content, so they are in the same items.
inline uint32_t unit_cursor(std::span<const uint32_t> starts, Position position) {
  constexpr uint32_t past_the_file = UnitSpan::nowhere - 1;
  const size_t line = raw(position.line);
  if (line >= starts.size()) return past_the_file;
  const uint32_t last = line + 1 < starts.size() ? starts[line + 1] - 1 : past_the_file;
  return starts[line] + std::min(raw(position.column), last - starts[line]);
}

/// For a layout whose embedded values have a `span`, and whose `File` points to line `starts`.
struct UnitContainment {
  static uint32_t cursor(Position position, const auto& host) {
    return unit_cursor(host.file()->starts, position);
  }

  static Side side(const auto& item, auto /*id*/, const auto& /*host*/, uint32_t cursor) {
    return item.span.side(cursor);
  }

  static auto unit_offsets(const auto& item, auto /*id*/, const auto& /*host*/)
      -> decltype(item.span.offsets()) {
    return item.span.offsets();
  }
};

}  // namespace locbench
