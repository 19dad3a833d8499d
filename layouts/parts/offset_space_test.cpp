#include "layouts/parts/offset_space.hpp"

#include <memory>
#include <vector>

#include <gtest/gtest.h>

namespace locbench {
namespace {

using Space = OffsetSpace<int, 8>;

TEST(OffsetSpace, AFileOwnsItsEndToo) {
  Space space;
  const auto first = space.add(nullptr, 10);
  const auto empty = space.add(nullptr, 0);
  const auto last = space.add(nullptr, 5);
  EXPECT_EQ(first->base, 1);
  EXPECT_EQ(&space.find(11), first.get());
  EXPECT_EQ(&space.find(12), empty.get());
  EXPECT_EQ(&space.find(13), last.get());
}

TEST(OffsetSpace, FindsEveryFileThatIsLeftAsOthersGo) {
  Space space;
  std::vector<std::unique_ptr<Space::File>> files(20);
  for (auto& file : files) file = space.add(nullptr, 9);
  while (files.size() > 1) {
    const auto gone = files.begin() + std::ssize(files) / 3;
    space.remove(**gone);
    files.erase(gone);
    for (const auto& file : files) {
      ASSERT_EQ(&space.find(file->base + 9), file.get());
      ASSERT_EQ(&space.find_near_last(file->base), file.get());
    }
  }
}

TEST(OffsetSpace, IsFullUntilEveryFileIsGone) {
  Space space;
  EXPECT_THROW(space.add(nullptr, 254), LimitReached);
  const auto large = space.add(nullptr, 200);
  const auto small = space.add(nullptr, 10);
  space.remove(*large);
  EXPECT_THROW(space.add(nullptr, 200), LimitReached);
  space.remove(*small);
  EXPECT_EQ(space.add(nullptr, 253)->base, 1);
}

}  // namespace
}  // namespace locbench
