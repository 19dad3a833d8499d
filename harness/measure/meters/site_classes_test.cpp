#include "harness/measure/meters/site_classes.hpp"

#include <gtest/gtest.h>

namespace locbench {
namespace {

TEST(SiteClasses, NameWhatAFunctionAllocates) {
  for (const auto& [function, name] : std::vector<std::pair<std::string, std::string>>{
           {"std::__new_allocator<unsigned int>::allocate(unsigned long, void const*)",
            "unsigned int[]"},
           {"std::__new_allocator<locbench::Table<int, 4>::Row>::allocate(unsigned long)",
            "Table::Row[]"},
           {"std::__detail::_MakeUniq<mine::A>::__single_object std::make_unique<mine::A, "
            "int&>(int&)",
            "mine::A"},
           {"std::unique_ptr<char []> std::make_unique<char []>(unsigned long)", "char[]"},
           {"std::__new_allocator<locbench::Item<locbench::HostNode, int> >::allocate(unsigned "
            "long)",
            "host nodes"},
           {"void locbench::Block<int, (char)1>::assign<int>(std::span<int>) const",
            "new in Block::assign"},
           {"std::__new_allocator<std::_Sp_counted_ptr_inplace<A const, int> >::allocate(unsigned "
            "long)",
            "A"},
           {"std::make_unique<locbench::SpanInstanceOf<mine::A>, locbench::Job const&>()", "store"},
           {"", "unnamed"}}) {
    EXPECT_EQ(class_of(function), name);
  }
}

}  // namespace
}  // namespace locbench
