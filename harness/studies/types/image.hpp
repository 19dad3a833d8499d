// Types as a file holds them, and that file in CBOR. docs/studies.md has the format.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace locbench {

struct TypeImage {
  /// `tree`, `table`, or `module` for one whose nodes are in the shared table's file.
  std::string form;
  /// `key`, `side` or `dropped`.
  std::string locations;

  /// For each node, children first: its kind times two, plus one if it has a name; and its arity.
  std::vector<uint32_t> heads;
  std::vector<uint32_t> arities;
  /// The places of their children, node after node. A tree needs none: it is in post-order.
  std::vector<uint32_t> children;
  /// One for each node that has a name. If they are interned, each once, and `spellings` has the
  /// place of each such node's.
  std::vector<std::string> names;
  std::vector<uint32_t> spellings;
  /// The place of each type's node, unless it is a tree.
  std::vector<uint32_t> roots;
  /// Starts and ends, of each node or, in a side array, of each node of each type.
  std::vector<uint32_t> spans;
};

inline constexpr std::string_view shared_table_file = "shared.cbor";

std::string to_cbor(const TypeImage& image);

/// Checks that the bytes are a whole image of well-formed types, and throws InputError if not.
/// `sizes` is what the shared table's gave, or empty. It is set to how many nodes each node of this
/// image has below it, with itself, unless this is a `module`.
TypeImage from_cbor(std::string_view bytes, std::string_view file, std::vector<uint32_t>& sizes);

/// The `form` alone.
std::string form_of(std::string_view bytes, std::string_view file);

/// A JSON line for each node. A module's shared table is read from beside it. Throws InputError for
/// a file that is damaged.
std::string type_file_lines(const std::string& path);

}  // namespace locbench
