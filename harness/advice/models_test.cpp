// The figures are BrighterScript's own, those measured on its heap, and rbs's.
#include "harness/advice/models.hpp"

#include <gtest/gtest.h>

#include "layouts/children/children_list.hpp"
#include "layouts/spans/closure_getter.hpp"
#include "layouts/spans/four_ints.hpp"
#include "layouts/spans/object_tree.hpp"
#include "layouts/spans/pos_end_source.hpp"
#include "layouts/spans/pos_end_uri_lines.hpp"

namespace locbench {
namespace {

TEST(Models, GiveThePublishedBytesOnV8) {
  for (const auto& [shape, compressed] : {std::pair{ObjectTree::shape, 84},
                                          {FourInts::shape, 20},
                                          {PosEndSource::shape, 12},
                                          {PosEndUriLines::shape, 16},
                                          {ClosureGetter::shape, 264}}) {
    EXPECT_EQ(cost_of(shape, Runtime::v8_compressed).bytes, compressed);
    EXPECT_EQ(cost_of(shape, Runtime::v8).bytes, 2 * compressed);
  }
}

TEST(Models, KnowTheTraps) {
  EXPECT_EQ(cost_of(PosEndSource::shape, Runtime::v8_compressed, Trap::late_fields).bytes, 20);
  EXPECT_EQ(cost_of(PosEndSource::shape, Runtime::v8_compressed, Trap::boxed_number).bytes, 24);
  const Cost tree = cost_of(ObjectTree::shape, Runtime::v8, Trap::boxed_number);
  EXPECT_EQ(std::pair(tree.bytes, tree.objects), std::pair(200L, 6L));
  EXPECT_FALSE(can_fall_into(ObjectTree::about, Runtime::jvm, Trap::boxed_number));
}

TEST(Models, WrapARecordOfRbsInOneSlot) {
  EXPECT_EQ(cost_of(ChildrenList<false>::shape, Runtime::cruby).bytes, 8 + 40 + 56);
}

TEST(Models, ChargeForTheOrdinal) {
  EXPECT_EQ(mean_bytes({.needs = {.ordinal = true}}, Runtime::v8_compressed, Trap::none), 4);
}

}  // namespace
}  // namespace locbench
