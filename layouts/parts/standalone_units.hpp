// The plain numbers of the standalone headers, as the contract's typed ones.
#pragma once

#include <optional>

#include "layouts/position.hpp"
#include "layouts/standalone/line_table.hpp"

namespace locbench {

inline Position from_standalone(standalone::Position position) {
  return {Line{position.line}, Column{position.column}};
}

inline Range from_standalone(standalone::Range range) {
  return {from_standalone(range.start), from_standalone(range.end)};
}

inline std::optional<Span> from_standalone(std::optional<standalone::Extent> bytes) {
  if (!bytes) return std::nullopt;
  return Span{Offset{bytes->start}, Offset{bytes->end}};
}

inline standalone::Position to_standalone(Position position) {
  return {raw(position.line), raw(position.column)};
}

inline standalone::Encoding to_standalone(Encoding encoding) {
  return static_cast<standalone::Encoding>(encoding);
}

/// An item without a location is ahead.
inline Side side_of_bytes(std::optional<standalone::Extent> bytes, uint32_t cursor) {
  return bytes ? side_of(bytes->start, bytes->end, cursor) : Side::ahead;
}

}  // namespace locbench
