// The units in which a place in a source file is given. All of them count from 0.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace locbench {

/// Bytes of UTF-8 from the start of a file, a byte-order mark included.
enum class Offset : uint32_t {};
/// Lines end at LF, CRLF or a lone CR.
enum class Line : uint32_t {};
/// Code units of the Encoding from the start of a line. A byte-order mark has none.
enum class Column : uint32_t {};

enum class Encoding : uint8_t { utf8, utf16, utf32 };

/// The number inside a typed handle.
template <class Handle>
  requires std::is_enum_v<Handle>
constexpr std::underlying_type_t<Handle> raw(Handle handle) {
  return static_cast<std::underlying_type_t<Handle>>(handle);
}

/// Half-open.
struct Span {
  Offset start{};
  Offset end{};

  constexpr uint32_t width() const { return raw(end) - raw(start); }
  bool operator==(const Span&) const = default;
};

struct Position {
  Line line{};
  Column column{};

  auto operator<=>(const Position&) const = default;
};

/// Half-open.
struct Range {
  Position start;
  Position end;

  bool operator==(const Range&) const = default;
};

/// A file's name. The host owns it, and its address identifies the file.
using Uri = std::string;

/// A layout's answer. `Location{}` means that the item has none.
struct Location {
  const Uri* uri = nullptr;
  Range range;

  explicit operator bool() const { return uri != nullptr; }
  bool operator==(const Location&) const = default;
};

/// Where an item lies as seen from a cursor. A synthetic item is always `ahead`.
enum class Side : uint8_t { behind, around, ahead };

/// The side of [start, end), in any ordered unit.
template <class Point>
constexpr Side side_of(const Point& start, const Point& end, const Point& cursor) {
  if (cursor < start) return Side::ahead;
  return cursor < end ? Side::around : Side::behind;
}

/// 3 if the text opens with a byte-order mark, else 0.
constexpr uint32_t byte_order_mark_size(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
}

}  // namespace locbench
