// The layouts that go by an item's ordinal, asked about ordinals that the file doesn't have.
#include <gtest/gtest.h>

#include "harness/measure/oracles/edge_cases.hpp"
#include "layouts/spans/relative_widths.hpp"
#include "layouts/spans/succinct.hpp"
#include "layouts/spans/tabled_span.hpp"
#include "layouts/spans/token_starts.hpp"
#include "layouts/spans/token_table.hpp"
#include "layouts/walk.hpp"

namespace locbench {
namespace {

template <class L>
class StaleOrdinals : public testing::Test {};

using ByOrdinal =
    testing::Types<Succinct, TabledSpan, TokenTable, TokenStarts<Lexer>, RelativeWidths<>>;
TYPED_TEST_SUITE(StaleOrdinals, ByOrdinal);

TYPED_TEST(StaleOrdinals, HaveNoLocation) {
  const Corpus corpus = corpus_of_texts({"f(a + b)"});
  const SourceFile& file = corpus.files[0];
  TypeParam store;
  HostFile<TypeParam> host;
  FileBuild<TypeParam> build(store, source_of(file, {}), plan_of(file, {}), host);
  feed_tokens(build, file, {});
  feed_nodes(build, file, {});
  const auto cursor = store.cursor({}, host);
  const auto expect_none = [&](auto first, auto past) {
    ASSERT_TRUE(store.locate(host[first], first, host));
    EXPECT_FALSE(store.locate(host[first], past, host));
    EXPECT_FALSE(Walk(store, host).locate(past));
    EXPECT_EQ(store.side(host[first], past, host, cursor), Side::ahead);
    if constexpr (HasOffsets<TypeParam>) {
      EXPECT_FALSE(store.offsets(host[first], past, host));
    }
  };
  for (const uint32_t more : {0U, 64U, 1000000U}) {
    expect_none(TokenId{0}, TokenId{host.token_count() + more});
    // A node of token-table holds all that it needs, and its ordinal is not read.
    if constexpr (!std::is_same_v<TypeParam, TokenTable>) {
      expect_none(host.root(), NodeId{host.node_count() + more});
    }
  }
}

}  // namespace
}  // namespace locbench
