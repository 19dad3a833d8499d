// The oracle for positions: one character at a time, into a table with an entry for every offset.
// It shares no code with any subject, and is too simple to be wrong.
#pragma once

#include <string_view>
#include <vector>

#include "layouts/position.hpp"

namespace locbench {

class PositionTable {
 public:
  PositionTable(std::string_view text, Encoding encoding);

  Position position(Offset offset) const { return positions_[raw(offset)]; }
  Range range(Span span) const { return {position(span.start), position(span.end)}; }
  Offset offset(Position position) const;

 private:
  std::vector<Position> positions_;
  /// The offset of the first column.
  size_t first_;
};

}  // namespace locbench
