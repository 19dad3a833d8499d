// From the records of a dump to its types, its graph and its dominator tree.
#pragma once

#include "harness/heap/jvm/dump.hpp"

namespace locbench::jvm {

/// Every reference is a pointer to `Object` so far. Throws Damage or InputError.
void read_dump(InputFile& file, Dump& heap);

}  // namespace locbench::jvm
