// The machine, the build and the corpora, as a results file records them.
#pragma once

#include "harness/results/results.hpp"

namespace locbench {

/// Changes when a benchmark does other work under its old name, so that `compare` doesn't set its
/// times beside older ones. Results without the key are of method 1. In method 2, each query reads
/// its item, and the scenarios ask for offsets and make edits.
inline constexpr uint64_t method_version = 2;

/// Without the settings of a run.
Context machine_context();

/// The same, with the compiler, its flags and the kernel that the layouts were built with.
Context build_context();

/// Renames the corpus if its name is taken: that is part of a row's key, and two folders may both
/// be called `src`.
void add_corpus(Results& results, Corpus& corpus);

}  // namespace locbench
