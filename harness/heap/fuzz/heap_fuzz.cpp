// Any bytes are a heap whose rows add up, or are refused with an InputError.
#include <cstdlib>
#include <sstream>

#include <zlib.h>

#include "corpora/corpus.hpp"
#include "harness/heap/native/native_heap.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  using namespace locbench;
  // With its own checksum, a changed recording gets as far as the analysis.
  size -= std::min(size, sizeof(uint32_t));
  const auto checksum = static_cast<uint32_t>(crc32_z(0, data, size));
  std::string bytes(data, data + size);
  std::stringbuf file(bytes.append(reinterpret_cast<const char*>(&checksum), sizeof checksum));
  const native::NativeHeap heap(native::read_recording(file, "fuzz", bytes.size()));
  const HeapFindings found = analyse(heap, {.without = {"next"}});
  if (found.heap.bytes != static_cast<int64_t>(heap.bytes.sum()) ||
      found.heap.typed_bytes > found.heap.bytes)
    std::abort();
  return 0;
} catch (const locbench::InputError&) {
  return 0;
}
