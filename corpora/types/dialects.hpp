// Where types stand in TypeScript, RBS and PureScript, and how each writes them.
#pragma once

#include "corpora/types/types.hpp"

namespace locbench {

/// None for a file of any other language.
TypeRecords written_types(const SourceFile& file, TypeKinds& kinds);

}  // namespace locbench
