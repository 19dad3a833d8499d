// Where types stand in TypeScript, RBS and PureScript, and how each writes them.
#pragma once

#include "corpora/types/types.hpp"

namespace locbench {

struct WrittenTypes {
  TypeRecords records;
  /// The marks, such as a colon, after which no whole type could be read.
  std::vector<Offset> unread;
};

/// None for a file of any other language.
WrittenTypes written_types(const SourceFile& file, TypeKinds& kinds);

/// The outermost ones. A node's own words become its name, if it is a leaf with one, or else leaves
/// of their own. Its own punctuation is part of its kind, so that `a?: T` differs from `a: T`.
TypeRecords marked_types(const SourceFile& file, TypeKinds& kinds);

}  // namespace locbench
