// A line index that searches a table of line starts.
#pragma once

#include <string_view>
#include <tuple>
#include <type_traits>

#include "layouts/line_index.hpp"
#include "layouts/parts/line_table.hpp"

namespace locbench {

/// One that `Remembers` starts from its last answer. A `Lazy` one scans the text at its first
/// query.
template <bool Remembers, bool Lazy = false>
class SearchedLines {
 public:
  SearchedLines() = default;
  SearchedLines(std::string_view text, Encoding encoding)
      : table_(Lazy ? LineTable::unscanned(text, encoding) : LineTable(text, encoding)) {}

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
    if (Lazy && table_.starts().empty()) [[unlikely]] {
      scan();
    }
    return table_;
  }

  [[gnu::noinline]] void scan() const { table_.scan(); }

  uint32_t line_of(Offset offset) const {
    if constexpr (Remembers) {
      return last_ = search_line_near(scanned().starts(), raw(offset), last_);
    }
    return search_line(table_.starts(), raw(offset));
  }

  mutable LineTable table_;
  [[no_unique_address]] mutable std::conditional_t<Remembers, uint32_t, std::tuple<>> last_{};
};

}  // namespace locbench
