// What the fuzzer and the sanitized tests do with the bytes of a heap.
#pragma once

#include <cstdlib>
#include <sstream>

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "corpora/corpus.hpp"
#include "harness/heap/jvm/dump.hpp"
#include "harness/heap/jvm/hprof.hpp"
#include "harness/heap/native/native_heap.hpp"
#include "harness/heap/v8/snapshot.hpp"

namespace locbench {

inline std::unique_ptr<Heap> heap_in(std::string bytes) {
  if (bytes.starts_with('{') || bytes.starts_with(jvm::hprof_mark)) {
    static const int memory = memfd_create("heap", 0);
    if (ftruncate(memory, 0) != 0 || pwrite(memory, bytes.data(), bytes.size(), 0) < 0)
      std::abort();
    InputFile file(fmt::format("/proc/self/fd/{}", memory));
    if (bytes.starts_with('{')) return std::make_unique<Snapshot>(file);
    return std::make_unique<jvm::Dump>(file);
  }
  // With its own checksum, a changed recording gets as far as the analysis.
  bytes.resize(bytes.size() - std::min(bytes.size(), sizeof(uint32_t)));
  const auto checksum =
      static_cast<uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
  std::stringbuf file(bytes.append(reinterpret_cast<const char*>(&checksum), sizeof checksum));
  return std::make_unique<native::NativeHeap>(native::read_recording(file, "fuzz", bytes.size()));
}

/// Nothing if the bytes are refused. It aborts if the rows don't add up.
inline std::optional<HeapFindings> findings_in(std::string bytes) try {
  const std::unique_ptr<Heap> heap = heap_in(std::move(bytes));
  const About layout{.node = {{.words = 2}}, .adoption = {.plain = true}};
  HeapFindings found = analyse(*heap, {.without = {"next"}, .layouts = {layout}});
  if (found.heap.bytes != static_cast<int64_t>(heap->bytes.sum()) ||
      found.heap.typed_bytes > found.heap.bytes)
    std::abort();
  return found;
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace locbench
