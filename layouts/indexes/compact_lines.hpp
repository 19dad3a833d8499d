// line-table: ours. This adapter only gives the harness the header that a compiler would adopt,
// standalone/line_table.hpp, whose parts have the pictures of its bytes.
#pragma once

#include <string_view>

#include "layouts/line_index.hpp"
#include "layouts/parts/standalone_units.hpp"
#include "layouts/standalone/line_table.hpp"

namespace locbench {

class CompactLines {
 public:
  static constexpr About about{
      .name = "line-table",
      .summary = "16 bits of each line's start, found with one vector comparison; no text",
      .origin = "ours",
      .limits = "Slower on a line with multibyte characters",
  };

  CompactLines() = default;
  CompactLines(std::string_view text, Encoding encoding) : table_(text, to_standalone(encoding)) {}

  Position position(Offset offset) const { return from_standalone(table_.position(raw(offset))); }

  Range range(Span span) const { return {position(span.start), position(span.end)}; }

  Offset offset(Position position) const { return Offset{table_.offset(to_standalone(position))}; }

  void edit(Range range, std::string_view text) {
    table_.edit(to_standalone(range.start), to_standalone(range.end), text);
  }

  auto owned() const { return table_.owned(); }

 private:
  standalone::LineTable table_;
};

}  // namespace locbench
