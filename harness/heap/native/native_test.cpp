// The readers of debug information and of recordings, in one process, so that sanitizers see them.
#include <sstream>

#include <gtest/gtest.h>

#include "harness/heap/native/capture/record.hpp"
#include "harness/heap/native/native_heap.hpp"

namespace locbench::native {
namespace {

TEST(NativeHeap, IsTheSameFromAProgramAndFromItsRecording) {
  Recording recorded = record({{LOCBENCH_SAMPLE_PROGRAM}, {}, std::chrono::seconds(600)});
  std::string header;
  std::string bytes;
  for (const std::string_view part : parts_of(recorded, header)) bytes += part;
  std::stringbuf file(bytes);
  const HeapQuestions asked{.replacements = {Replacement("SourceRange=8")}};
  const HeapFindings direct = analyse(NativeHeap(std::move(recorded)), asked);
  const HeapFindings stored =
      analyse(NativeHeap(read_recording(file, "stored", bytes.size())), asked);
  EXPECT_EQ(direct.locations.holders, 24000);
  EXPECT_EQ(stored.heap.typed_bytes, direct.heap.typed_bytes);
  EXPECT_EQ(stored.replaced->shrunk_bytes, direct.replaced->shrunk_bytes);
  // Each location's file name is a block of 48 bytes.
  EXPECT_EQ(stored.replaced->gone_bytes, 24000 * 48);
}

}  // namespace
}  // namespace locbench::native
