// What the conformance suite can't see of the published layouts: their extras, their limits, and
// how much work a query takes.
#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "layouts/build.hpp"
#include "layouts/children/children_array.hpp"
#include "layouts/children/children_compact.hpp"
#include "layouts/children/children_list.hpp"
#include "layouts/indexes/binary_search.hpp"
#include "layouts/indexes/wide_chars.hpp"
#include "layouts/spans/chunk_index.hpp"
#include "layouts/spans/clang_offset.hpp"
#include "layouts/spans/line_tokens.hpp"
#include "layouts/spans/offset_pair.hpp"
#include "layouts/spans/packed_line_column.hpp"
#include "layouts/spans/parent_walk.hpp"
#include "layouts/spans/pos_end_source.hpp"
#include "layouts/spans/relative_widths.hpp"
#include "layouts/spans/rustc_span.hpp"
#include "layouts/spans/token_starts.hpp"
#include "layouts/walk.hpp"

namespace locbench {

struct Language {
  mutable uint32_t tokens_lexed = 0;
};

namespace {

/// A token is a word between spaces and LFs. `;` has a kind of its own.
class WordLexer {
 public:
  WordLexer(const Language& language, std::string_view text, Offset start, LexerState /*state*/)
      : language_(&language), text_(text), at_(raw(start)) {}

  bool next(TokenRecord& token) {
    const size_t start = text_.find_first_not_of(" \n", at_);
    if (start == std::string_view::npos) return false;
    at_ = std::min(text_.find_first_of(" \n", start), text_.size());
    token = {.span = {static_cast<Offset>(start), static_cast<Offset>(at_)},
             .kind = text_.substr(start, at_ - start) == ";"};
    ++language_->tokens_lexed;
    return true;
  }

  static uint32_t fixed_width(const Language& /*language*/, uint16_t kind) { return kind; }

 private:
  const Language* language_;
  std::string_view text_;
  size_t at_;
};

struct Words {
  explicit Words(std::string words) : text(std::move(words)) {
    WordLexer lexer(language, text, {}, 0);
    for (TokenRecord token; lexer.next(token);) tokens.push_back(token);
  }

  NamedChild part(uint16_t name, uint32_t first, uint32_t end, bool required = false) const {
    const Span span =
        first == end ? Span{} : Span{tokens[first].span.start, tokens[end - 1].span.end};
    return {ChildName{name}, required, {TokenId{first}, TokenId{end}}, span};
  }

  void add_node(uint32_t first, uint32_t end, uint32_t descendants = 0) {
    const NamedChild whole = part(0, first, end);
    nodes.push_back({whole.span, whole.tokens, descendants});
  }

  /// Adds a root that holds everything, and has the `named` children.
  template <class L>
  HostFile<L> build(L& store, bool keeps_tokens = true) {
    HostFile<L> host;
    add_node(0, tokens.size(), nodes.size());
    nodes.back().named = named;
    FileBuild<L> file(store, {&uri, text, Encoding::utf16, &language, keeps_tokens},
                      {static_cast<uint32_t>(tokens.size()), static_cast<uint32_t>(nodes.size())},
                      host);
    for (const TokenRecord& token : tokens) file.token(token);
    for (const NodeRecord& node : nodes) file.node(node);
    file.finish();
    nodes.pop_back();
    language.tokens_lexed = 0;
    return host;
  }

  Location at(uint32_t line, uint32_t column, uint32_t end_column) const {
    return {&uri, {{Line{line}, Column{column}}, {Line{line}, Column{end_column}}}};
  }

  Uri uri = "words";
  std::string text;
  Language language;
  std::vector<TokenRecord> tokens;
  std::vector<NodeRecord> nodes;
  std::vector<NamedChild> named;
};

std::string repeated(std::string_view piece, size_t times) {
  std::string text;
  while (times-- != 0) text += piece;
  return text;
}

template <class L>
Location locate(const L& store, const HostFile<L>& host, auto id) {
  return store.locate(host[id], id, host);
}

TEST(PosEndSource, AnOverrideMovesOneItemUntilItsFileIsDropped) {
  Words words("a b");
  const Words other("");
  PosEndSource store;
  auto host = words.build(store);
  auto kept = words.build(store);
  store.override_location(TokenId{1}, host, other.at(7, 1, 2));
  store.override_location(kept.root(), kept, other.at(9, 0, 4));
  EXPECT_EQ(locate(store, host, TokenId{0}), words.at(0, 0, 1));
  EXPECT_EQ(locate(store, host, TokenId{1}), other.at(7, 1, 2));
  EXPECT_EQ(Walk(store, host).locate(TokenId{1}), other.at(7, 1, 2));

  store.drop(host);
  EXPECT_EQ(locate(store, host, TokenId{1}), words.at(0, 2, 3));
  EXPECT_EQ(locate(store, kept, kept.root()), other.at(9, 0, 4));
}

TEST(PosEndSource, AnOverrideGivesASyntheticItemALocation) {
  Words words("a b c");
  words.tokens[1] = {.span = {Offset{1}, Offset{1}}, .synthetic = true};
  PosEndSource store;
  const auto host = words.build(store);
  EXPECT_FALSE(locate(store, host, TokenId{1}));
  store.override_location(TokenId{1}, host, words.at(3, 0, 1));
  EXPECT_EQ(locate(store, host, TokenId{1}), words.at(3, 0, 1));
}

TEST(PosEndSource, AHeldItemKeepsTheLinesOfItsOwnParse) {
  Words before("a\n\nb");
  Words after("a  b");
  PosEndSource store;
  auto host = before.build(store);
  const std::weak_ptr<const PosEndSource::SourceInfo> lines = host.file();
  auto held = PosEndSource::hold(host[TokenId{1}]);
  auto reparsed = after.build(store);
  drop_file(store, host);
  EXPECT_EQ(held.locate(), before.at(2, 0, 1));
  EXPECT_EQ(locate(store, reparsed, TokenId{1}), after.at(0, 3, 4));

  held = PosEndSource::hold({});
  EXPECT_FALSE(held.locate());
  EXPECT_TRUE(lines.expired());
}

TEST(LastHit, GivesWhatASearchGivesAfterAnyJump) {
  std::vector<uint32_t> starts(40);
  for (uint32_t line = 0; line < starts.size(); ++line) starts[line] = 3 * line;
  for (uint32_t first = 0; first < 125; ++first) {
    for (uint32_t second = 0; second < 125; ++second) {
      LastHit cache;
      cache.range(starts, {first, first});
      ASSERT_EQ(cache.range(starts, {second, second + first}),
                range_by_search(starts, {second, second + first}));
    }
  }
}

TEST(LastHit, DoesNotSearchForTheNextLine) {
  std::vector<uint32_t> starts(100);
  for (uint32_t line = 0; line < starts.size(); ++line) starts[line] = 10 * line;
  LastHit cache;
  cache.range(starts, {900, 901});
  std::fill_n(starts.begin(), 90, UINT32_MAX);  // Leads any search astray.
  EXPECT_EQ(cache.range(starts, {912, 913}).start, (Position{Line{91}, Column{2}}));
  EXPECT_NE(range_by_search(starts, {912, 913}).start.line, Line{91});
}

TEST(ParentWalk, LinksEachTokenToTheInnermostNodeAroundIt) {
  Words words("a b c d e");
  words.add_node(1, 2);
  words.add_node(1, 3, 1);
  words.add_node(4, 5);
  ParentWalk store;
  const auto host = words.build(store);
  uint32_t token = 0;
  for (const uint32_t parent : {3, 0, 1, 3, 2}) {
    EXPECT_EQ(host[TokenId{token++}].parent, &host[NodeId{parent}]);
  }
  EXPECT_EQ(host[NodeId{0}].parent, &host[NodeId{1}]);
  EXPECT_EQ(host[host.root()].parent, host.file().get());
}

TEST(RustcSpan, CountsTheLiveItemsThatAreLongerThan32766Bytes) {
  Words words(std::string(32'766, 'a') + " " + std::string(32'767, 'b'));
  words.add_node(0, 2);
  RustcSpan<WideChars> store;
  auto host = words.build(store);
  EXPECT_EQ(store.overflows(), 3);
  EXPECT_EQ(host[NodeId{0}].start_or_index, host[NodeId{1}].start_or_index);

  const auto reparsed = words.build(store);
  drop_file(store, host);
  host = words.build(store);
  EXPECT_EQ(store.overflows(), 6);
  EXPECT_LT(host[TokenId{1}].start_or_index, 2) << "takes a slot that the drop gave back";
  EXPECT_EQ(locate(store, host, TokenId{1}), words.at(0, 32'767, 65'534));
  EXPECT_EQ(locate(store, reparsed, NodeId{0}), words.at(0, 0, 65'534));
}

TEST(PackedLineColumn, SaturatesAtColumn255AndLine1048575) {
  Words words(std::string(254, ' ') + "a b" + std::string(1'048'575, '\n') + "c\n d");
  PackedLineColumn store;
  const auto host = words.build(store);
  EXPECT_EQ(locate(store, host, TokenId{0}), words.at(0, 254, 255));
  EXPECT_EQ(locate(store, host, TokenId{1}), words.at(0, 255, 255));
  EXPECT_EQ(locate(store, host, TokenId{2}), words.at(1'048'575, 0, 1));
  EXPECT_EQ(locate(store, host, TokenId{3}), words.at(1'048'575, 1, 2));
}

TEST(ChunkIndex, RefusesAColumnThatItsChunkCannotHold) {
  constexpr uint32_t limit = 1 << 23;
  ChunkIndex<WordLexer, 512> store;
  Words fits(std::string(limit - 2, ' ') + "a");
  EXPECT_EQ(locate(store, fits.build(store), TokenId{0}), fits.at(0, limit - 2, limit - 1));
  EXPECT_THROW(Words(std::string(limit, ' ') + "a").build(store), LimitReached);
}

template <class L>
class Restarting : public testing::Test {};
using RestartingLayouts =
    testing::Types<ChunkIndex<WordLexer>, LineTokens<WordLexer, 16>, LineTokensCompact<WordLexer>>;
TYPED_TEST_SUITE(Restarting, RestartingLayouts);

TYPED_TEST(Restarting, ALoneQueryLexesOneRecordAndAPassLexesEachTokenOnce) {
  Words words(repeated("a ", 3200));
  TypeParam store;
  const auto host = words.build(store);
  EXPECT_EQ(locate(store, host, TokenId{3199}), words.at(0, 6398, 6399));
  EXPECT_THAT(std::exchange(words.language.tokens_lexed, 0), testing::AnyOf(16, 32));

  Walk walk(store, host);
  for (uint32_t id = 0; id < 3200; ++id) {
    ASSERT_EQ(walk.locate(TokenId{id}), words.at(0, 2 * id, 2 * id + 1));
  }
  EXPECT_EQ(words.language.tokens_lexed, 3200);
}

TYPED_TEST(Restarting, ATokenAfterAHugeOneDoesNotLexIt) {
  Words words("a " + std::string(100'000, 'b') + " c");
  TypeParam store;
  const auto host = words.build(store);
  EXPECT_EQ(locate(store, host, TokenId{2}), words.at(0, 100'003, 100'004));
  EXPECT_EQ(words.language.tokens_lexed, 1);
}

TYPED_TEST(Restarting, ContainmentLexesNothing) {
  Words words("aaa bbb");
  TypeParam store;
  const auto host = words.build(store);
  const auto cursor = store.cursor({Line{0}, Column{5}}, host);
  words.language.tokens_lexed = 0;
  EXPECT_EQ(store.side(host[TokenId{0}], TokenId{0}, host, cursor), Side::behind);
  EXPECT_EQ(store.side(host[TokenId{1}], TokenId{1}, host, cursor), Side::around);
  EXPECT_EQ(words.language.tokens_lexed, 0);
}

TEST(ClangOffset, LexesOneTokenUnlessItIsContextual) {
  Words words("a /b c/");
  words.tokens = {words.tokens[0], {.span = {Offset{2}, Offset{7}}, .contextual = true}};
  ClangOffset<WordLexer, BinarySearch> store;
  const auto host = words.build(store);
  EXPECT_EQ(locate(store, host, TokenId{0}), words.at(0, 0, 1));
  EXPECT_EQ(locate(store, host, TokenId{1}), words.at(0, 2, 7));
  EXPECT_EQ(words.language.tokens_lexed, 1);
}

TEST(TokenStarts, AFixedSpellingIsNotLexedEvenWhereTheHostDropsItsTokens) {
  Words words("a b ;");
  TokenStarts<WordLexer, BinarySearch> store;
  for (const bool keeps_tokens : {true, false}) {
    const auto host = words.build(store, keeps_tokens);
    EXPECT_EQ(locate(store, host, host.root()), words.at(0, 0, 5));
    EXPECT_EQ(words.language.tokens_lexed, 0);
    EXPECT_EQ(host.file()->starts.size(), keeps_tokens ? 0 : 3);
  }
}

TEST(TokenStarts, ALongWayDownIsCutShort) {
  constexpr uint32_t depth = 1000;
  Words words(repeated("a ", depth));
  for (uint32_t below = 0; below < depth; ++below) words.add_node(depth - 1 - below, depth, below);
  TokenStarts<WordLexer, BinarySearch> store;
  const auto host = words.build(store);
  EXPECT_EQ(host.file()->overflow.size(), depth / 65);
  for (uint32_t id = 0; id < depth; ++id) {
    ASSERT_EQ(locate(store, host, NodeId{id}), words.at(0, 2 * (depth - 1 - id), 2 * depth - 1));
  }
}

TEST(RelativeWidths, AKeystrokeChangesOnlyTheWidthsOnThePathToItsToken) {
  Words before(repeated("a ", 100));
  const Words after(repeated("a ", 40) + "aa " + repeated("a ", 59));
  for (uint32_t token = 0; token < 100; ++token) before.add_node(token, token + 1);
  RelativeWidths<LazyLastHit> store;
  auto host = before.build(store);
  FileEdit parse(host);
  ASSERT_TRUE(store.edit(parse, {&before.uri, after.text}, {TokenId{40}, Offset{81}, 1}));
  for (uint32_t id = 1; id < 100; ++id) {
    EXPECT_EQ(host[NodeId{id}].full, id == 40 ? 3 : 2);
    EXPECT_EQ(store.offsets(host[NodeId{id}], NodeId{id}, host), after.tokens[id].span);
    EXPECT_EQ(store.offsets(host[TokenId{id}], TokenId{id}, host), after.tokens[id].span);
  }
}

TEST(OffsetPair, NamesItsIndexAndTakesOverItsNeedOfTheText) {
  static_assert(OffsetPair<BinarySearch>::about.needs.text);
  static_assert(!OffsetPair<WideChars>::about.needs.text);
  EXPECT_TRUE(OffsetPair<WideChars>::about.summary.ends_with("; wide-chars index"));
}

template <class L>
class NamedChildren : public testing::Test {};
using ChildrenLayouts =
    testing::Types<ChildrenArray<true>, ChildrenList<true>, ChildrenCompact<true>>;
TYPED_TEST_SUITE(NamedChildren, ChildrenLayouts);

TYPED_TEST(NamedChildren, AnAbsentOrUnknownNameHasNoLocation) {
  Words words("def\n😀 ( x )");
  words.named = {words.part(1, 0, 1, true), words.part(2, 1, 1), words.part(3, 2, 5)};
  words.add_node(0, 1);
  TypeParam store;
  const auto host = words.build(store);
  const auto child = [&](uint32_t node, uint16_t name) {
    return store.child(host[NodeId{node}], NodeId{node}, host, ChildName{name});
  };
  EXPECT_EQ(child(1, 1), words.at(0, 0, 3));
  EXPECT_EQ(child(1, 3), words.at(1, 3, 8));
  EXPECT_FALSE(child(1, 2));
  EXPECT_FALSE(child(1, 4));
  EXPECT_FALSE(child(0, 1));
}

TYPED_TEST(NamedChildren, ABlockHolds32AndAListAnyNumber) {
  Words words("a");
  TypeParam store;
  for (uint16_t name = 0; name < 32; ++name) words.named.push_back(words.part(name, 0, 1, true));
  const auto host = words.build(store);
  EXPECT_EQ(store.child(host[host.root()], host.root(), host, ChildName{31}), words.at(0, 0, 1));
  if constexpr (std::is_same_v<TypeParam, ChildrenList<true>>) {
    words.named.resize(1'000'000);
    EXPECT_NO_THROW(words.build(store));
  } else {
    words.named.resize(33);
    EXPECT_THROW(words.build(store), LimitReached);
  }
}

}  // namespace
}  // namespace locbench
