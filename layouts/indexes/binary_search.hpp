// binary-search: a sorted table of line starts, as in TypeScript, ruff and Carbon.
//
//   line | start 32 |
//
// A column is a subtraction in an ASCII file, or in UTF-8. Otherwise the line is decoded again from
// its start, 64 bytes at a time.
#pragma once

#include <string_view>
#include <tuple>

#include "layouts/line_index.hpp"
#include "layouts/parts/line_table.hpp"

namespace locbench {

class BinarySearch {
 public:
  static constexpr About about{
      .name = "binary-search",
      .summary = "Search 32-bit line starts; decode the line's prefix again for a wide column",
      .origin = "TypeScript, ruff, Carbon",
      .limits = "A wide column takes time linear in its line",
      .needs = {.text = true},
  };

  BinarySearch() = default;
  BinarySearch(std::string_view text, Encoding encoding) : table_(text, encoding) {}

  Position position(Offset offset) const {
    if (!table_.is_inside(offset)) [[unlikely]] {
      return table_.last_position();
    }
    return table_.position(offset, line_of(offset));
  }

  Range range(Span span) const {
    if (!table_.is_inside(span)) [[unlikely]] {
      return range_by_its_ends(*this, span);
    }
    return table_.range(span, line_of(span.start));
  }

  Offset offset(Position position) const { return table_.offset(position); }

  auto owned() const { return std::tie(table_); }

 private:
  uint32_t line_of(Offset offset) const { return search_line(table_.starts(), raw(offset)); }

  LineTable table_;
};

}  // namespace locbench
