// Files that are made from a corpus's files.
#pragma once

#include "corpora/corpus.hpp"

namespace locbench {

inline uint64_t items_of(const SourceFile& file) { return file.tokens.size() + file.nodes.size(); }

/// With empty lines at the top, which move every location and change no name. A file that is
/// `replayed` has its records moved, and any other is lexed and parsed again.
SourceFile with_lines_added(const SourceFile& file, uint32_t lines, bool replayed);

/// The start of a source file, whose `weight_of` is about `items` or less.
SourceFile head_of(const SourceFile& file, uint64_t items);

}  // namespace locbench
