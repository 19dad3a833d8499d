// What contenders are asked, and how their answers become a checksum.
#pragma once

#include <bit>
#include <cstdint>

#include "layouts/records.hpp"

namespace locbench {

/// How a layout and a line index read a Query:
///
///             a layout                                 a line index
///   ordered   `argument` items from `item`, walking    the offset `item`
///   random    the location of `item`                   the offset `item`
///   chained   as random, once the last answer is in    the same
///   resolve   a cursor for `position`, which is kept   the offset of `position`
///   contains  the side of `item` from that cursor
///   hover     the innermost node at `position`
///   child     the child of `item` named `argument`
///   range                                              `argument` bytes from the offset `item`
enum class Ask : uint8_t { ordered, random, chained, resolve, contains, hover, child, range };

struct Query {
  /// A place in the job's list of files.
  uint32_t file = 0;
  uint32_t item = 0;
  Position position;
  uint32_t argument : 31 = 0;
  uint32_t is_node : 1 = 0;
};

/// A location, or a number: an offset, a Side, or a node's ordinal plus one.
struct Answer {
  Location location;
  uint32_t number = 0;

  bool operator==(const Answer&) const = default;
};

// A checksum is a sum of these. They are cheap, since they run on every contender's clock, and they
// use all of an answer, so that the compiler can drop no part of the work.

inline uint64_t fold(Position position) {
  return raw(position.line) + (uint64_t{raw(position.column)} << 32);
}

inline uint64_t fold(const Location& location) {
  return std::bit_cast<uintptr_t>(location.uri) + fold(location.range.start) +
         2 * fold(location.range.end);
}

inline uint64_t fold(const Answer& answer) { return fold(answer.location) + answer.number; }
inline uint64_t fold(const TokenRecord& token) {
  return uint64_t{token.kind} + raw(token.span.end);
}
inline uint64_t fold(const NodeRecord& node) { return uint64_t{node.kind} + node.descendants; }

/// Zero, though the compiler can't know it: `item + (sum & hidden_zero())` waits for `sum`.
inline uint32_t hidden_zero() {
  const volatile uint32_t zero = 0;
  return zero;
}

}  // namespace locbench
