// What holds for any text, in every language.
#include "corpora/front_end/front_end.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "corpora/front_end/description/description.hpp"
#include "corpora/front_end/languages.hpp"
#include "corpora/front_end/lexer.hpp"
#include "corpora/front_end/lexer_state.hpp"
#include "corpora/front_end/parser.hpp"
#include "corpora/promises.hpp"
#include "corpora/random.hpp"

namespace {
size_t allocations = 0;
}

// The static analyser would follow these into GoogleMock, and see leaks that aren't there.
#ifndef __clang_analyzer__
[[gnu::noinline]] void* operator new(size_t size) {
  ++allocations;
  return std::malloc(std::max<size_t>(size, 1));
}
[[gnu::noinline]] void* operator new(size_t size, const std::nothrow_t&) noexcept {
  return operator new(size);
}
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, size_t) noexcept { std::free(block); }
#endif

namespace locbench {
namespace {

namespace fs = std::filesystem;

/// Every string of the language's description, and what else texts are made of.
std::vector<std::string> fragments_of(const std::string& name) {
  std::vector<std::string> fragments{"é", "😀",   {'\0'}, "\x7F",  "\t",
                                     "1", "1.e+", "\\",   "R\"a(", ")a\""};
  for (int copy = 0; copy < 4; ++copy) {
    fragments.insert(fragments.end(),
                     {"a", "b", "(", ")", "{", "}", "[",  "]",  "<",   ">",    ">>",
                      ",", ";", ":", "=", "/", ".", "\n", "\n", "\n ", "\n   "});
  }
  for (const std::string_view text : built_in_descriptions()) {
    const auto description = nlohmann::json::parse(text);
    if (description["name"] != name) continue;
    for (const auto& value : description.flatten()) {
      if (value.is_string()) fragments.push_back(value);
    }
  }
  return fragments;
}

/// A text draws on a few fragments only, so that they meet in every order.
std::string random_text(const std::vector<std::string>& fragments, Random& random) {
  std::vector<std::string> few(2 + random.below(24));
  for (std::string& fragment : few) fragment = fragments[random.below(fragments.size())];
  std::string text;
  for (uint64_t left = random.below(120); left > 0; --left) {
    text.append(few[random.below(few.size())]).append(random.below(2), ' ');
  }
  return text;
}

void check_restart(const SourceFile& file, size_t first) {
  const TokenRecord& from = file.tokens[first];
  Lexer lexer(*file.language, file.text.view(), from.span.start, from.state);
  TokenRecord token;
  for (const TokenRecord& expected : std::span(file.tokens).subspan(first)) {
    ASSERT_TRUE(lexer.next(token) && token.span == expected.span && token.kind == expected.kind &&
                token.state == expected.state);
  }
  ASSERT_FALSE(lexer.next(token));
  if (!Lexer(*file.language, file.text.view(), from.span.start).next(token)) token = {};
  // JSX, and a regex that the text before it gives away, may be marked without need.
  const bool may_be_marked = from.kind == token_kind::regex || lexer_state::in_markup(from.state) ||
                             file.text.view()[raw(from.span.start)] == '<';
  ASSERT_TRUE(token.span != from.span ? from.contextual : !from.contextual || may_be_marked);
}

void check_tokens(const SourceFile& file) {
  Offset end{byte_order_mark_size(file.text.view())};
  for (const TokenRecord& token : file.tokens) {
    ASSERT_TRUE(file.language->trivia ? token.span.start == end : token.span.start >= end);
    end = token.span.end;
    ASSERT_TRUE(token.span.start < end && raw(end) <= file.text.view().size());
    ASSERT_TRUE(on_boundaries(file, token.span) && !token.synthetic);
    const uint32_t width = Lexer::fixed_width(*file.language, token.kind);
    ASSERT_TRUE(width == 0 || width == token.span.width());
    ASSERT_EQ(token.symbol != 0, token_kind_name(*file.language, token.kind) == "name");
  }
  ASSERT_TRUE(!file.language->trivia || raw(end) == file.text.view().size());
}

void check_tree(const SourceFile& file) {
  ASSERT_EQ(broken_promise(file), "");
  ASSERT_EQ(file.nodes.back().tokens.size(), file.tokens.size());
  for (const NodeRecord& node : file.nodes) {
    ASSERT_TRUE(node.named.size() <= 6 && (!node.tokens.empty() || file.tokens.empty()));
    for (const NamedChild& child : node.named) {
      ASSERT_EQ(std::ranges::count(node.named, child.name, &NamedChild::name), 1);
    }
  }
}

/// The tokens by line and column, and the tree, with the trivia left out.
std::vector<uint64_t> shape(const SourceFile& file) {
  std::vector<uint64_t> places(file.text.view().size() + 1);
  for (size_t at = byte_order_mark_size(file.text.view()); at + 1 < places.size(); ++at) {
    places[at + 1] = file.text.view()[at] == '\n' ? (places[at] | 0xFFFFFFFF) + 1 : places[at] + 1;
  }
  std::vector<uint64_t> shape;
  const auto add = [&](Span span, uint16_t kind, uint32_t more) {
    shape.insert(shape.end(), {places[raw(span.start)], places[raw(span.end)], kind, more});
  };
  for (const TokenRecord& token : file.tokens) {
    const bool trivia = file.language->grammar.syntax[token.kind].role == Role::trivia;
    if (!trivia) add(token.span, token.kind, token.starts_line ? 1 : 0);
  }
  for (const NodeRecord& node : std::span(file.nodes).first(file.nodes.size() - 1)) {
    add(node.span, node.kind, node.descendants);
    for (const NamedChild& child : node.named) add(child.span, raw(child.name), 0);
  }
  return shape;
}

std::string repeat(std::string_view piece, size_t count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

class AnyText : public testing::TestWithParam<const char*> {
 protected:
  template <class Check>
  void for_random_texts(int count, Check check) {
    const std::vector<std::string> fragments = fragments_of(GetParam());
    Random random(1);
    for (int round = 0; round < count && !HasFailure(); ++round) {
      const std::string text = random_text(fragments, random);
      SCOPED_TRACE(text);
      check(text);
    }
  }

  static inline Languages without_trivia{false};
  static inline Languages with_trivia{true};
  const Language& plain = without_trivia.resolve(GetParam());
  const Language& trivial = with_trivia.resolve(GetParam());
};

TEST_P(AnyText, GivesSoundTokensAndASoundTree) {
  for_random_texts(2000, [&](const std::string& text) {
    for (const Language* language : {&plain, &trivial}) {
      const SourceFile file = parse_file("", text, *language);
      check_tokens(file);
      check_tree(file);
    }
  });
}

TEST_P(AnyText, RestartsAtEveryToken) {
  for_random_texts(400, [&](const std::string& text) {
    for (const Language* language : {&plain, &trivial}) {
      const SourceFile file = parse_file("", text, *language);
      for (size_t first = 0; first < file.tokens.size(); ++first) check_restart(file, first);
    }
  });
}

TEST_P(AnyText, IsTheSameWithCrlfAByteOrderMarkAFinalLineEndOrTrivia) {
  for_random_texts(1000, [&](const std::string& text) {
    std::string crlf;
    for (const char byte : text) crlf.append(byte == '\n' ? "\r" : "").push_back(byte);
    const std::vector<uint64_t> expected = shape(parse_file("", text, plain));
    for (const std::string& variant : {crlf, "\xEF\xBB\xBF" + text, text + '\n', crlf + "\r\n"}) {
      for (const Language* language : {&plain, &trivial}) {
        const SourceFile file = parse_file("", variant, *language);
        check_tokens(file);
        ASSERT_TRUE(shape(file) == expected) << variant;
      }
    }
  });
}

TEST_P(AnyText, IsLexedAndParsedAgainWithoutAllocating) {
  for_random_texts(100, [&](const std::string& text) {
    const SourceFile file = parse_file("", text, plain);
    Parser parser;
    const auto count_nodes = [&] {
      size_t nodes = 0;
      parser.start(plain, file.text.view(), file.tokens);
      while (const size_t size = parser.advance().size()) nodes += size;
      return nodes;
    };
    count_nodes();
    const size_t before = allocations;
    Lexer lexer(plain, file.text.view());
    for (TokenRecord token; lexer.next(token);) continue;
    ASSERT_EQ(count_nodes(), file.nodes.size());
    ASSERT_EQ(allocations, before);
  });
}

TEST_P(AnyText, MayNestToAnyDepth) {
  constexpr size_t depth = 20'000;
  for (const auto& [open, close] :
       std::vector<std::pair<std::string, std::string>>{{"(", ")"},
                                                        {"{", "]"},
                                                        {"a<", ">"},
                                                        {"- ", ""},
                                                        {"a=", ""},
                                                        {"a?", ":b"},
                                                        {"if(a)", "else "},
                                                        {"if a:", "\n"},
                                                        {"while a\n", "end if\n"},
                                                        {"`${", "}`"},
                                                        {"/**/", ""},
                                                        {"(<a>{", "}</a>)"},
                                                        {"if((", ")/a/"},
                                                        {"(/[", ""}}) {
    const SourceFile file = parse_file("", repeat(open, depth) + repeat(close, depth), plain);
    SCOPED_TRACE(open);
    check_tree(file);
    if (!file.tokens.empty()) check_restart(file, file.tokens.size() / 3);
  }
}

INSTANTIATE_TEST_SUITE_P(BuiltIn, AnyText,
                         testing::Values("brightscript", "cpp", "csharp", "fsharp", "go", "java",
                                         "javascript", "rust", "purescript", "python", "rbs",
                                         "vox"),
                         [](const auto& info) { return info.param; });

TEST(FrontEnd, ParsesAMillionOpenBrackets) {
  Languages languages;
  const SourceFile file = parse_file("", repeat("(", 1'000'000), languages.resolve("cpp"));
  EXPECT_EQ(file.nodes.size(), 1'000'001U);
  EXPECT_EQ(file.nodes.capacity(), file.nodes.size());
  EXPECT_EQ(file.tokens.capacity(), file.tokens.size());
  EXPECT_EQ(file.named.capacity(), file.named.size());
}

/// Checks every fifth file under the folders of `parent` whose names begin with `stem`.
void check_real_code(const fs::path& parent, const std::string& stem, const std::string& name) {
  Languages languages;
  const Language& language = languages.resolve(name);
  std::set<fs::path> paths;
  for (const fs::path& folder : fs::directory_iterator(parent)) {
    if (!folder.filename().string().starts_with(stem) || !fs::is_directory(folder)) continue;
    for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
      if (languages.for_path(path) == &language) paths.insert(path);
    }
  }
  if (paths.empty()) GTEST_SKIP() << "no " << name << " under " << parent / stem;
  for (size_t index = 0; const fs::path& path : paths) {
    if (index++ % 5 != 0) continue;
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    const SourceFile file = parse_file("", text.str(), language);
    SCOPED_TRACE(path);
    check_tree(file);
  }
}

TEST(FrontEnd, MakesSoundTreesOfRealCpp) { check_real_code("/usr/include", "c++", "cpp"); }

TEST(FrontEnd, MakesSoundTreesOfRealPython) { check_real_code("/usr/lib", "python3.", "python"); }

}  // namespace
}  // namespace locbench
