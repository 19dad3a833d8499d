// The arguments of a query, its answer, and how answers become a checksum. Each study says what
// kinds of query it has, and which arguments each reads.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "layouts/records.hpp"

namespace locbench {

struct Query {
  /// A place in the job's list of files.
  uint32_t file = 0;
  uint32_t item = 0;
  Position position;
  uint32_t argument : 31 = 0;
  uint32_t is_node : 1 = 0;
};

using Queries = std::vector<Query>;

/// At most `count` of them.
inline std::span<const Query> first_of(std::span<const Query> queries, uint32_t count) {
  return queries.first(std::min<size_t>(count, queries.size()));
}

/// A location, a span, or a number: an offset, a Side, or a node's ordinal plus one.
struct Answer {
  Location location;
  uint32_t number = 0;
  std::optional<Span> span;

  bool operator==(const Answer&) const = default;
};

// A checksum is a sum of these. They are cheap, since they run on every subject's clock, and they
// use all of an answer, so that the compiler can drop no part of the work.

inline uint64_t fold(Position position) {
  return raw(position.line) + (uint64_t{raw(position.column)} << 32);
}

inline uint64_t fold(const Location& location) {
  return std::bit_cast<uintptr_t>(location.uri) + fold(location.range.start) +
         2 * fold(location.range.end);
}

inline uint64_t fold(std::optional<Span> span) {
  return span ? 1 + raw(span->start) + (uint64_t{raw(span->end)} << 32) : 0;
}

inline uint64_t fold(const Answer& answer) {
  return fold(answer.location) + answer.number + fold(answer.span);
}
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
