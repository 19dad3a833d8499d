#include <gtest/gtest.h>

#include "corpora/random.hpp"
#include "harness/heap/fuzz/any_heap.hpp"

namespace locbench {
namespace {

class DamagedHeap : public testing::TestWithParam<const char*> {
 protected:
  static std::string whole() {
    InputFile file(std::string(LOCBENCH_SOURCE_DIR "/harness/heap/fuzz/seeds/") + GetParam());
    return {std::istreambuf_iterator<char>(&file), {}};
  }
};

TEST_P(DamagedHeap, IsRefusedWhereverItIsCut) {
  const std::string bytes = whole();
  EXPECT_GT(findings_in(bytes).value_or(HeapFindings()).locations.holders, 0);
  for (size_t size = 0; size < bytes.size(); ++size)
    ASSERT_FALSE(findings_in(bytes.substr(0, size))) << size;
}

TEST_P(DamagedHeap, IsRefusedOrAddsUpWithAnyByteChanged) {
  const std::string bytes = whole();
  Random random(1);
  size_t read = 0;
  for (size_t at = 0; at < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] = static_cast<char>(changed[at] ^ 1 << random.below(4));
    read += findings_in(changed) ? 1 : 0;
  }
  EXPECT_GT(read, bytes.size() / 10);
  EXPECT_LT(read, bytes.size());
}

INSTANTIATE_TEST_SUITE_P(Formats, DamagedHeap,
                         testing::Values("small.heapsnapshot", "small.hprof"));

}  // namespace
}  // namespace locbench
