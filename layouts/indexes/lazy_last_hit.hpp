// last-hit, with its table built at the first query, as in Clang, Roslyn and ruff. A file that no
// one asks about is never scanned for lines.
//
//   line | start 32 |        file | last line 32 |
#pragma once

#include <string_view>
#include <tuple>

#include "layouts/line_index.hpp"
#include "layouts/parts/line_table.hpp"

namespace locbench {

class LazyLastHit {
 public:
  static constexpr About about{
      .name = "lazy last-hit",
      .summary = "last-hit, with the line starts found at the first query",
      .origin = "Clang, Roslyn, ruff",
      .limits = "A wide column takes time linear in its line. Queries write, so one thread asks",
      .needs = {.text = true},
  };

  LazyLastHit() = default;
  LazyLastHit(std::string_view text, Encoding encoding)
      : table_(LineTable::unscanned(text, encoding)) {}

  Position position(Offset offset) const {
    if (!table_.is_inside(offset)) [[unlikely]] {
      return scanned().last_position();
    }
    return table_.position(offset, line_of(offset));
  }

  Range range(Span span) const {
    if (!table_.is_inside(span)) [[unlikely]] {
      return range_by_its_ends(*this, span);
    }
    return table_.range(span, line_of(span.start));
  }

  Offset offset(Position position) const { return scanned().offset(position); }

  auto owned() const { return std::tie(table_); }

 private:
  const LineTable& scanned() const {
    if (table_.starts().empty()) [[unlikely]] {
      scan();
    }
    return table_;
  }

  [[gnu::noinline]] void scan() const { table_.scan(); }

  uint32_t line_of(Offset offset) const {
    return last_ = search_line_near(scanned().starts(), raw(offset), last_);
  }

  mutable LineTable table_;
  mutable uint32_t last_ = 0;
};

}  // namespace locbench
