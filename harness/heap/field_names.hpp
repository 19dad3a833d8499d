// What a field's or a type's name says about its part in a location. docs/heap.md lists the words.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace locbench {

/// What one number measures, or several numbers together.
struct Coordinates {
  enum Bit : uint8_t { line = 1, column = 2, offset = 4, start = 8, end = 16, length = 32 };

  uint8_t bits = 0;
  /// How many numbers, but for lengths.
  uint8_t count = 0;
  /// One of them is a `line`, a `pos` or a `startOffset`, which is enough on a token or a node.
  bool is_enough_alone = false;
  /// One of them is an `offset`, which a length makes a span, as it doesn't an `index`.
  bool takes_length = false;
  /// One of them has only words that other programs use too, such as `from` and `row`.
  bool is_vague = false;

  bool has(Bit bit) const { return (bits & bit) != 0; }
  bool is_empty() const { return bits == 0; }
  /// It gives both ends.
  bool is_span() const;
  /// Whether such numbers on one object are a position or a span. A lone one isn't.
  bool is_location() const;
  Coordinates& operator+=(const Coordinates& other);
};

struct FieldName {
  explicit FieldName(std::string_view name);

  /// Whether what stands under it is likely to be a location.
  bool vouches() const {
    return names_location || (!coordinates.is_empty() && !coordinates.is_vague);
  }

  /// Empty unless it is a name such as `line`, `endCol` or `start_offset`.
  Coordinates coordinates;
  /// What a number under a name such as `span` gives, on a token or a node.
  Coordinates packed;
  /// Of a name such as `bodyStart` or `nameEndPos`: the words before its end, and that end.
  std::string part;
  Coordinates of_part;
  /// Such a name that also says `source`, `pos` or `offset`.
  bool names_offset_of_part = false;
  /// Such as `start`, `endToken` or `firstToken`: the end that a token under it marks, or 0.
  uint8_t token_end = 0;
  /// Such as `loc`, `range` or `nameSpan`.
  bool names_location = false;
  /// Such a name alone, which is the location of its object and not of a part.
  bool names_own_location = false;
  /// Such as `uri` or `source`.
  bool names_file = false;
  /// Such as `data` or `buf`.
  bool names_bytes = false;
  /// `kind` or `type`, which a token or a node has and a location doesn't.
  bool names_kind = false;
};

/// Thousands of types may share their names, so each is read once. The spellings must outlast it.
class NameReader {
 public:
  const FieldName& operator[](std::string_view spelling) {
    return known_.try_emplace(spelling, spelling).first->second;
  }

 private:
  std::unordered_map<std::string_view, FieldName> known_;
};

/// What a type's own name says, such as `SourceRange` or `location_t`.
struct TypeName {
  explicit TypeName(std::string_view name);

  bool names_location = false;
  /// Such as `Span` or `Loc`, and not `Range`, which other programs use too.
  bool is_plain_evidence = false;
  bool names_span = false;
};

/// In lower case and without digits: `_endLine` and `end_line` both give "end" and "line".
std::vector<std::string> words_of(std::string_view name);

}  // namespace locbench
