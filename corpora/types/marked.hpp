// The types that a tape marks.
#pragma once

#include "corpora/types/types.hpp"

namespace locbench {

/// The outermost ones. A node's own words become its name, if it is a leaf with one, or else leaves
/// of their own. Its own punctuation is part of its kind, so that `a?: T` differs from `a: T`.
TypeRecords marked_types(const SourceFile& file, TypeKinds& kinds);

}  // namespace locbench
