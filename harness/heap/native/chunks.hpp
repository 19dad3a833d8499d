// An arena that writes a size before each object is an allocator whose blocks can be read off.
// They are its chunks.
#pragma once

#include "harness/heap/native/typing.hpp"

namespace locbench::native {

/// A block that its chunks have replaced.
struct SplitPage {
  Block page;
  /// With their headers and their rounding.
  uint64_t chunk_bytes = 0;
};

/// Makes a block of each chunk, in the pages whose chains of sizes agree with the objects that
/// `typing` found there. If it returns any page, `typing` no longer applies to the recording.
std::vector<SplitPage> split_into_chunks(Recording& recording, const Typing& typing);

}  // namespace locbench::native
