// How a layout or a line index describes itself. Reports print this, and the harness holds a layout
// to its needs: what is not declared is taken away before the layout is checked.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace locbench {

/// What must be at hand when a query is answered, besides the embedded value and the store.
struct Needs {
  bool text = false;     ///< The source text, kept alive.
  bool lexer = false;    ///< The lexer that made the tokens.
  bool file = false;     ///< The item's file, known from context.
  bool ordinal = false;  ///< The item's place in its array.
  bool tokens = false;   ///< The host's tokens, even to locate a node.
  bool tree = false;     ///< The host's links from a node to its children.
};

/// The slots of one struct or object.
struct Slots {
  uint8_t pointers = 0;
  uint8_t words = 0;   ///< 32 bits each.
  uint8_t halves = 0;  ///< 16 bits each.
  /// One for each slot, in that order, with ", " between them. They may be left out.
  std::string_view names;

  constexpr size_t bytes() const {
    return pointers * sizeof(void*) + words * sizeof(uint32_t) + halves * sizeof(uint16_t);
  }
};

/// What one item holds: slots of its own, and up to four objects that it owns.
struct Shape {
  Slots embedded;
  std::array<Slots, 4> objects{};
  /// The first object is a closure, which JavaScript would define as a getter on each item.
  bool getter = false;
  /// The objects are structs of a C extension, which CRuby wraps as they are.
  bool native = false;
};

/// What the advice says of a built-in span layout.
struct Adoption {
  /// It ends the sentence "With this layout, ...".
  std::string_view idea;
  /// Its side tables, with "; " between them.
  std::string_view tables;
  /// What adopting it takes, besides its needs.
  std::string_view change;
  /// Under layouts/, unless it is in spans/ under the layout's name.
  std::string_view header;
  /// The header in standalone/ that a native compiler should start from.
  std::string_view standalone;
  bool plain = false;  ///< It is only fields and objects, which a managed runtime can have too.
  bool stores_lines = false;
  bool shared_offsets = false;  ///< All files share one range, and a reparse uses up more of it.
  bool text_for_lines = false;  ///< Only its line table needs the text, being built on first use.
  /// If it needs ordinals: roughly how its tables' bytes go to a line, a token and a node.
  std::array<float, 3> table_weights{0, 1, 1};
};

struct About {
  std::string_view name;
  std::string_view summary;
  /// Whose idea it is.
  std::string_view origin;
  std::string_view limits;
  /// A lossy layout may answer wrongly. The share is reported, and the run doesn't fail.
  bool lossy = false;
  Needs needs;
  Shape token;
  Shape node;
  Adoption adoption;
};

}  // namespace locbench
