#include "corpora/input/catalogue.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "corpora/front_end/languages.hpp"
#include "corpora/input/encoding.hpp"
#include "corpora/input/generators.hpp"
#include "corpora/input/load.hpp"

namespace locbench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Catalogue : public testing::Test {
 protected:
  Corpus load(const std::string& name, uint64_t seed = 1) {
    return load_corpus(name, languages_, {.seed = seed});
  }

  Languages languages_;
};

std::array<uint16_t, 64> lines_by_tokens(const SourceFile& file) {
  std::array<uint16_t, 64> histogram{};
  const std::string_view text = file.text.view();
  auto token = file.tokens.begin();
  for (size_t end = text.find('\n'); end != text.npos; end = text.find('\n', end + 1)) {
    const auto first = token;
    while (token != file.tokens.end() && raw(token->span.start) < end) ++token;
    ++histogram.at(token - first);
  }
  return histogram;
}

bool balanced(std::string_view text) {
  constexpr std::string_view brackets = "()[]{}";
  std::string closers;
  for (const char byte : text) {
    const size_t index = brackets.find(byte);
    if (index == brackets.npos) continue;
    if (index % 2 == 0) {
      closers += brackets[index + 1];
    } else {
      if (!closers.ends_with(byte)) return false;
      closers.pop_back();
    }
  }
  return closers.empty();
}

bool has(const Corpus& corpus, std::string_view uri) {
  return std::ranges::count(corpus.files, uri, &SourceFile::uri) == 1;
}

TEST_F(Catalogue, VoxHasThePublishedFiguresForEverySeed) {
  const Corpus corpus = load("vox-generated-x8", 7);
  EXPECT_TRUE(corpus.generated);
  EXPECT_EQ(corpus.lines, 8 * 17'771);
  std::set<std::string_view> texts;
  for (const auto& file : corpus.files) {
    texts.insert(file.text.view());
    EXPECT_EQ(file.text.view().size(), 1'305'227);
    EXPECT_EQ(file.tokens.size(), 88'735);
    EXPECT_EQ(lines_by_tokens(file), vox_lines_by_tokens);
    EXPECT_TRUE(balanced(file.text.view()));
    EXPECT_GE(file.nodes.size() * 10, file.tokens.size() * 4);
    EXPECT_LE(file.nodes.size(), file.tokens.size());
  }
  EXPECT_EQ(texts.size(), 8);
}

TEST_F(Catalogue, TheSeedDecidesTheText) {
  for (const auto generate : {generate_vox, generate_long_line}) {
    EXPECT_TRUE(generate(1) == generate(1));
    EXPECT_TRUE(generate(1) != generate(2));
  }
  EXPECT_NE(load("vox-generated", 1).digest, load("vox-generated", 2).digest);
}

TEST_F(Catalogue, LongLineHasWideCharactersThroughout) {
  const Corpus corpus = load("long-line");
  EXPECT_TRUE(corpus.generated);
  EXPECT_EQ(corpus.lines, 1);
  EXPECT_EQ(corpus.bytes, 5'000'000);
  EXPECT_GT(corpus.tokens, 1'000'000);
  std::string text(corpus.files.at(0).text.view());
  EXPECT_EQ(decode(text, ""), std::nullopt);
  for (size_t start = 0; start < text.size(); start += 10'000) {
    std::set<int> leading_ones;
    for (const char byte : text.substr(start, 10'000)) {
      leading_ones.insert(std::countl_one(static_cast<uint8_t>(byte)));
    }
    ASSERT_THAT(leading_ones, ElementsAre(0, 1, 2, 3, 4)) << start;
  }
}

TEST_F(Catalogue, InstalledCorporaAreFound) {
  const Corpus headers = load("cxx-headers");
  EXPECT_TRUE(has(headers, "vector") && has(headers, "bits/vector.tcc"));
  EXPECT_FALSE(headers.generated);
  const Corpus library = load("python-stdlib");
  EXPECT_TRUE(has(library, "os.py") && has(library, "unittest/case.py"));
  for (const auto& file : library.files) EXPECT_FALSE(file.uri.starts_with("test/")) << file.uri;
}

TEST_F(Catalogue, ThreeAreDefaults) {
  std::vector<std::string_view> defaults;
  for (const auto& entry : catalogue()) {
    if (entry.is_default) defaults.push_back(entry.name);
  }
  EXPECT_THAT(defaults, ElementsAre("cxx-headers", "python-stdlib", "vox-generated"));
}

TEST_F(Catalogue, CountsOfCopiesAreChecked) {
  const auto checking = [&](const std::string& count) {
    return [=, this] { check_corpus("vox-generated-x" + count, languages_, {}); };
  };
  EXPECT_NO_THROW(checking("3290")());
  for (const char* count : {"3291", "18446744073709551615", "99999999999999999999999"}) {
    EXPECT_THAT(checking(count), ThrowsMessage<InputError>(HasSubstr("too large")));
  }
  for (const char* count : {"", "0", "-1", "2x"}) {
    EXPECT_THAT(checking(count), ThrowsMessage<InputError>(HasSubstr("no such")));
  }
}

}  // namespace
}  // namespace locbench
