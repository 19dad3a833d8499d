#include "corpora/tape/reader.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "corpora/promises.hpp"
#include "corpora/tape/untidy.hpp"

namespace locbench {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Single quotes stand for double ones, and a semicolon for a line end.
std::string lines(std::string text) {
  std::ranges::replace(text, '\'', '"');
  std::ranges::replace(text, ';', '\n');
  return text;
}

std::string with_text(const std::string& text, const std::string& items,
                      const std::string& unit = "utf-16") {
  return lines("{'tape':1,'unit':'" + unit + "'};{'file':'a','text':'" + text + "'};" + items);
}

std::string token(int start, int end) {
  return fmt::format("{{'token':'t','start':{},'end':{}}};", start, end);
}

std::string node(int id, const std::string& parent, int start, int end) {
  return fmt::format("{{'node':'n','id':{},'parent':{},'start':{},'end':{}}};", id, parent, start,
                     end);
}

std::string spans(const auto& items) {
  std::string text;
  for (const auto& item : items) {
    text += item.synthetic ? "- " : fmt::format("{}-{} ", raw(item.span.start), raw(item.span.end));
  }
  return text;
}

std::string changes(const Corpus& corpus) {
  std::string text;
  for (const auto& [name, count] : corpus.tape->changes.named()) {
    if (count > 0) text += fmt::format("{}={} ", name, count);
  }
  return text;
}

std::string three_words(const std::string& nodes) {
  return with_text("aa bb cc", token(0, 2) + token(3, 5) + token(6, 8) + nodes);
}

TEST(Tape, ATidyOneIsLeftAlone) {
  const Corpus corpus =
      tape_of(three_words(node(5, "9", 3, 8) + node(9, "null", 0, 8) + node(7, "9", 0, 2)));
  EXPECT_EQ(spans(corpus.files[0].tokens), "0-2 3-5 6-8 ");
  EXPECT_EQ(spans(corpus.files[0].nodes), "0-2 3-8 0-8 ");
  EXPECT_EQ(changes(corpus), "");
}

TEST(Tape, EveryUnitAndPositionsGiveTheSameBytes) {
  const std::string text = "\\uFEFFé😀\\r\\nx";
  for (const std::string& tape :
       {with_text(text, token(5, 9) + token(11, 12), "utf-8"),
        with_text(text, token(2, 4) + token(6, 7), "utf-16"),
        with_text(text, token(2, 3) + token(5, 6), "utf-32"),
        with_text(text,
                  "{'token':'t','start':[0,1],'end':[0,3]};{'token':'t','start':[1,0],'end':7}")}) {
    EXPECT_EQ(spans(tape_of(tape).files[0].tokens), "5-9 11-12 ") << tape;
    EXPECT_EQ(changes(tape_of(tape)), "added_roots=1 ");
  }
}

TEST(Tape, UntidyTokensAreNormalisedAndCounted) {
  const Corpus corpus = tape_of(with_text(
      "abcdef😀\\nz", "{'token':'t'};" + token(2, 5) + token(0, 3) + token(0, 3) + token(5, 4) +
                          token(5, 7) + "{'token':'t','start':[0,6],'end':[0,1e308]};" +
                          token(9, 99) + "{'token':'t','start':8,'end':9,'trivia':true}"));
  EXPECT_EQ(spans(corpus.files[0].tokens), "0-3 3-5 5-5 5-6 6-10 11-12 - ");
  EXPECT_EQ(
      changes(corpus),
      "past_the_end=2 inside_a_character=1 reversed=1 tokens_out_of_order=1 repeated_tokens=1 "
      "overlapping_tokens=1 added_roots=1 trivia_left_out=1 zero_width=1 synthetic=1 ");
}

TEST(Tape, NodesKeepTheirSpansWithoutTokensWhereThoseAreDropped) {
  const std::string nodes = node(0, "null", 0, 8) + node(1, "0", 0, 2) + node(2, "0", 3, 5);
  std::istringstream tape(with_text("aa bb cc", nodes));
  const Corpus corpus = read_tape(tape, {.size = 1000, .keeps_tokens = false});
  EXPECT_EQ(spans(corpus.files[0].nodes), "0-2 3-5 0-8 ");
  EXPECT_EQ(changes(corpus), "added_tokens=3 ");
}

TEST(Tape, NodesSnapToTokensAndParentsWiden) {
  const Corpus corpus =
      tape_of(three_words(node(0, "null", 2, 4) + node(1, "0", 6, 8) + node(2, "0", 0, 0)));
  EXPECT_EQ(spans(corpus.files[0].nodes), "3-3 6-8 3-8 ");
  EXPECT_EQ(changes(corpus), "snapped_to_tokens=1 outside_the_parent=2 zero_width=1 ");
}

TEST(Tape, ALaterSiblingGivesWay) {
  const Corpus corpus =
      tape_of(three_words(node(0, "null", 0, 8) + node(1, "0", 3, 8) + node(2, "0", 0, 5)));
  EXPECT_EQ(spans(corpus.files[0].nodes), "0-5 6-8 0-8 ");
  EXPECT_EQ(changes(corpus), "overlapping_nodes=1 ");
}

TEST(Tape, AChildIsOptionalIfAnyNodeOfTheKindLacksIt) {
  const Corpus corpus =
      tape_of(three_words("{'node':'n','start':0,'end':2,'children':{'a':[0,2],'b':[0,2]}};"
                          "{'node':'n','start':3,'end':5,'children':{'a':null,'b':[3,5]}}"));
  const auto named = corpus.files[0].nodes[0].named;
  ASSERT_EQ(named.size(), 2U);
  EXPECT_TRUE(named[0].required && raw(named[0].name) == 1);
  EXPECT_TRUE(!named[1].required && named[1].present());
}

TEST(Tape, MayBeSavedWithAMarkCrlfAndBlankLinesOrJoined) {
  std::string saved = "\xEF\xBB\xBF";
  for (const char byte : three_words("")) saved += byte == '\n' ? "\r\n\r\n" : std::string(1, byte);
  const Corpus corpus =
      tape_of(saved + lines("{'tape':1,'unit':'utf-8'};{'file':'b','text':'é'};" + token(0, 2)));
  EXPECT_EQ(spans(corpus.files.at(0).tokens), "0-2 3-5 6-8 ");
  EXPECT_EQ(spans(corpus.files.at(1).tokens), "0-2 ");
}

TEST(Tape, AFaultNamesItsLine) {
  for (const auto& [tape, words] : std::vector<std::pair<std::string, std::string>>{
           {"", "t: the tape is empty"},
           {lines("{'file':'a'}"), "line 1: top level: a tape begins"},
           {lines("{'tape':2,'unit':'utf-8'}"), "line 1: tape: format 2 is not known"},
           {lines("{'tape':1}"), "\"unit\" is missing"},
           {lines("{'tape':1,'unit':'utf-8'};{'token':'t'}"), "line 2: top level: no line with"},
           {lines("{'tape':1,'unit':'utf-8'};{'file':'b'}"),
            "line 2: file: it has no \"text\", and b is"},
           {with_text("", "{'file':'a','text':''}"), "line 3: file: this file stands twice"},
           {with_text("", ";{'token':'t','sta"), "line 4: not valid JSON: parse error at column"},
           {with_text("", "{'tokn':'t'}"), "line 3: top level: a line has one of"},
           {with_text("", "{'token':'t','start':0}"), "line 3: top level: an item has both"},
           {with_text("", token(-1, -1)), "line 3: start: expected a whole number"},
           {with_text("", "{'node':'n','children':{'a':[1]}}"), "line 3: children.a: expected"},
           {with_text("", "{'node':'n','x':" + std::string(99, '[')), "line 3: nested more than"},
           {with_text("", node(1, "null", 0, 0) + node(1, "null", 0, 0)), "line 4: id: line 3 has"},
           {with_text("", node(1, "null", 0, 0) + node(2, "7", 0, 0)), "line 4: parent 7: no node"},
           {with_text("", node(1, "2", 0, 0) + node(2, "3", 0, 0) + node(3, "2", 0, 0)),
            "line 4: parent 3: a cycle"}}) {
    EXPECT_THAT([&text = tape] { tape_of(text); }, ThrowsMessage<InputError>(HasSubstr(words)));
  }
}

TEST(Tape, ATreeMayHaveAnyDepth) {
  constexpr int depth = 100'000;
  std::string nodes = node(0, "null", 0, 2);
  for (int id = 1; id < depth; ++id) nodes += node(id, std::to_string(id - 1), 3, 5);
  const Corpus corpus = tape_of(three_words(nodes));
  EXPECT_EQ(corpus.files[0].nodes.back().descendants, depth - 1);
  EXPECT_EQ(changes(corpus), "outside_the_parent=1 ");
}

TEST(Tape, AnyUntidyOneKeepsThePromises) {
  for (uint64_t seed = 1; seed <= 400; ++seed) {
    Random random(seed);
    ASSERT_EQ(broken_promise(tape_of(untidy_tape(random)).files.at(0)), "") << "seed " << seed;
  }
}

TEST(Promises, ABrokenOneIsSeen) {
  Corpus corpus = tape_of(three_words(node(0, "null", 0, 5) + node(1, "0", 0, 2)));
  SourceFile& file = corpus.files[0];
  file.nodes[0].tokens.end = TokenId{3};
  EXPECT_THAT(broken_promise(file), HasSubstr("span its tokens"));
  file.nodes[0].span.end = Offset{8};
  EXPECT_THAT(broken_promise(file), HasSubstr("outside its parent"));
  file.tokens[0].span.end = Offset{4};
  EXPECT_THAT(broken_promise(file), HasSubstr("tokens overlap"));
}

}  // namespace
}  // namespace locbench
