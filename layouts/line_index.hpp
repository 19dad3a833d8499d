// The line index contract: byte offsets to lines and columns and back, for one file.
//
// An offset inside a character or a CRLF means the start of it, and so does a column inside a
// character. A column past a line's end means the end of its content, and a line past the last
// means the end of the file, as does an offset past it. A default-constructed index is of no text.
#pragma once

#include <concepts>
#include <string_view>

#include "layouts/about.hpp"
#include "layouts/position.hpp"

namespace locbench {

/// The text outlives the constructor only for an index that declares `about.needs.text`.
template <class I>
concept LineIndex =
    std::default_initializable<I> && std::movable<I> &&
    std::constructible_from<I, std::string_view, Encoding> && requires(const I& index) {
      { I::about } -> std::convertible_to<About>;
      { index.position(Offset{}) } -> std::same_as<Position>;
      { index.range(Span{}) } -> std::same_as<Range>;
      { index.offset(Position{}) } -> std::same_as<Offset>;
    };

/// For the rare span that an index's own way doesn't serve, such as one that is past the end.
template <class I>
[[gnu::noinline]] Range range_by_its_ends(const I& index, Span span) {
  return {index.position(span.start), index.position(span.end)};
}

}  // namespace locbench
