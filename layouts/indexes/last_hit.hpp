// last-hit: line starts and the line of the last answer, as in BrighterScript's proposal, Clang,
// Roslyn and oxc.
//
//   line | start 32 |        file | last line 32 |
//
// That line and the few around it are tried before the binary search.
#pragma once

#include <string_view>
#include <tuple>

#include "layouts/line_index.hpp"
#include "layouts/parts/line_table.hpp"

namespace locbench {

class LastHitIndex {
 public:
  static constexpr About about{
      .name = "last-hit",
      .summary = "Try the last answer's line and the next few, then search the line starts",
      .origin = "BrighterScript's proposal, Clang, Roslyn, oxc",
      .limits = "A wide column takes time linear in its line. Queries write, so one thread asks",
      .needs = {.text = true},
  };

  LastHitIndex() = default;
  LastHitIndex(std::string_view text, Encoding encoding) : table_(text, encoding) {}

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
  uint32_t line_of(Offset offset) const {
    return last_ = search_line_near(table_.starts(), raw(offset), last_);
  }

  LineTable table_;
  mutable uint32_t last_ = 0;
};

}  // namespace locbench
