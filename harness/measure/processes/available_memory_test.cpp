#include "harness/measure/processes/available_memory.hpp"

#include <fstream>

#include <gtest/gtest.h>

namespace locbench {
namespace {

class AvailableMemory : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = std::filesystem::temp_directory_path() / "locbench-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    root_ = pattern;
    write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    5000 kB\n");
  }
  void TearDown() override { std::filesystem::remove_all(root_); }

  void write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories((root_ / path).parent_path());
    std::ofstream(root_ / path) << text;
  }

  std::filesystem::path root_;
};

TEST_F(AvailableMemory, IsTheMachinesWithoutALimit) {
  write("proc/self/cgroup", "0::/a\n");
  write("sys/fs/cgroup/a/memory.max", "max\n");
  EXPECT_EQ(available_memory(root_), 5000 * 1024);
}

TEST_F(AvailableMemory, IsWhatTheTightestGroupHasLeftBesidesCachedFiles) {
  write("proc/self/cgroup", "0::/a/b\n");
  write("sys/fs/cgroup/a/b/memory.max", "900000\n");
  write("sys/fs/cgroup/a/memory.max", "800000\n");
  write("sys/fs/cgroup/a/memory.current", "300000\n");
  write("sys/fs/cgroup/a/memory.stat", "anon 5\ninactive_file 20000\nactive_file 1000\n");
  EXPECT_EQ(available_memory(root_), 521000);
}

TEST_F(AvailableMemory, FindsAContainersGroupOfVersion1AtTheTop) {
  write("proc/self/cgroup", "5:cpu:/\n4:memory:/docker/abc\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "700000\n");
  write("sys/fs/cgroup/memory/memory.usage_in_bytes", "100000\n");
  EXPECT_EQ(available_memory(root_), 600000);
}

}  // namespace
}  // namespace locbench
