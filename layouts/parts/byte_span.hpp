// Two byte offsets for an item to embed.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "layouts/position.hpp"

namespace locbench {

/// The default is synthetic, and lies ahead of every cursor.
struct ByteSpan : Span {
  static constexpr Offset nowhere{std::numeric_limits<uint32_t>::max()};

  constexpr ByteSpan() : Span{nowhere, nowhere} {}
  constexpr explicit ByteSpan(Span span) : Span(span) {}

  constexpr bool located() const { return start != nowhere; }
  constexpr Side side(Offset cursor) const { return side_of(start, end, cursor); }

  constexpr std::optional<Span> offsets() const {
    return located() ? std::optional<Span>(*this) : std::nullopt;
  }
};

}  // namespace locbench
