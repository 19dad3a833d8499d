// rescan: no table at all, as in Zig. Every query counts line ends from the start of the text, 64
// bytes at a time.
//
//   file | a view of the text |
#pragma once

#include <algorithm>
#include <string_view>

#include "layouts/line_index.hpp"
#include "layouts/parts/text_blocks.hpp"

namespace locbench {

class Rescan {
 public:
  static constexpr About about{
      .name = "rescan",
      .summary = "No table: count line ends from the start",
      .origin = "Zig",
      .limits = "A query takes time linear in the file",
      .needs = {.text = true},
  };

  Rescan() = default;
  Rescan(std::string_view text, Encoding encoding) : text_(text), encoding_(encoding) {}

  Position position(Offset offset) const {
    return advance(text_, byte_order_mark_size(text_), snapped(offset), {}, encoding_);
  }

  Range range(Span span) const {
    if (span.end < span.start) return range_by_its_ends(*this, span);
    const Position start = position(span.start);
    return {start, advance(text_, snapped(span.start), snapped(span.end), start, encoding_)};
  }

  Offset offset(Position position) const {
    return Offset{seek(text_, byte_order_mark_size(text_), {}, position, encoding_)};
  }

 private:
  uint32_t snapped(Offset offset) const {
    return snap(text_, std::min<size_t>(raw(offset), text_.size()));
  }

  std::string_view text_;
  Encoding encoding_{};
};

}  // namespace locbench
