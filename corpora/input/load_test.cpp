#include "corpora/input/load.hpp"

#include <cstdlib>
#include <fstream>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include "corpora/front_end/languages.hpp"

namespace locbench {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::ThrowsMessage;

template <class... Parts>
auto Refuses(const Parts&... parts) {
  return ThrowsMessage<InputError>(AllOf(Not(HasSubstr("\n")), HasSubstr(parts)...));
}

/// Each test runs in an empty folder of its own.
class Load : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = fs::temp_directory_path() / "locbench-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder_ = pattern;
    fs::current_path(folder_);
    options_.warn = [this](std::string_view line) { warnings_.emplace_back(line); };
  }

  void TearDown() override {
    fs::current_path(before_);
    fs::remove_all(folder_);
  }

  static void write(const fs::path& path, const std::string& text = "x = 1;\n") {
    fs::create_directories(fs::absolute(path).parent_path());
    std::ofstream(path, std::ios::binary) << text;
  }

  Corpus load(const std::string& argument) { return load_corpus(argument, languages_, options_); }
  void check(const std::string& argument) { check_corpus(argument, languages_, options_); }

  std::vector<Uri> uris(const std::string& argument) {
    std::vector<Uri> result;
    for (const auto& file : load(argument).files) result.push_back(file.uri);
    return result;
  }

  fs::path before_ = fs::current_path();
  fs::path folder_;
  Languages languages_;
  LoadOptions options_;
  std::vector<std::string> warnings_;
};

TEST_F(Load, WalksInByteOrderOfRelativePaths) {
  for (const char* name : {"src/a/z.js", "src/a.js", "src/a-b.PY", "src/B.js", "src/é.js"})
    write(name);
  EXPECT_THAT(uris("src"), ElementsAre("B.js", "a-b.PY", "a.js", "a/z.js", "é.js"));
  EXPECT_THAT(warnings_, IsEmpty());
}

TEST_F(Load, SaysWhatItPassedOver) {
  for (const char* name : {"src/main.js", "src/.git/hook.js", "src/lib/node_modules/m.js",
                           "src/notes.txt", "src/Makefile", "neighbour.js"}) {
    write(name);
  }
  fs::create_symlink("main.js", "src/alias.js");
  fs::create_symlink("nowhere.js", "src/dangling.js");
  fs::create_symlink("self.js", "src/self.js");
  fs::create_directory_symlink("..", "src/lib/loop");
  fs::create_directory_symlink("..", "src/up");
  ASSERT_EQ(mkfifo("src/pipe.js", 0600), 0);
  EXPECT_THAT(uris("src"), ElementsAre("main.js"));
  EXPECT_THAT(warnings_,
              ElementsAre("src: passed over 6 files (2 of no known language, 1 reached again by a "
                          "link, 1 special, 2 unreadable) and 4 folders (1 named .git, 1 named "
                          "node_modules, 2 reached again by a link)"));
}

TEST_F(Load, FollowsLinksThatLeadSomewhereNew) {
  write("node_modules/pkg/main.js");
  write("elsewhere/more.js");
  fs::create_directory_symlink("../../elsewhere", "node_modules/pkg/linked");
  EXPECT_THAT(uris("node_modules/pkg"), ElementsAre("linked/more.js", "main.js"));
}

TEST_F(Load, ExcludesByPathFolderOrBaseName) {
  for (const char* name : {"s/keep.js", "s/a/x.min.js", "s/a/vendor/v.js", "s/gen/out/g.js",
                           "s/gen/keep.js", "s/a/one.js", "s/one.js"}) {
    write(name);
  }
  options_.exclude = {"*.min.js", "vendor", "./gen/out/", "a/one.js"};
  EXPECT_THAT(uris("s"), ElementsAre("gen/keep.js", "keep.js", "one.js"));
}

TEST_F(Load, ALanguageTakesItsExtensionsAndBareNames) {
  for (const char* name : {"s/a.HPP", "s/vector", "s/b.py", "s/.gitignore"}) write(name);
  EXPECT_THAT([&] { load("s/vector"); }, Refuses("s/vector", "--language"));
  options_.language = &languages_.resolve("cpp");
  EXPECT_THAT(uris("s"), ElementsAre("a.HPP", "vector"));
  EXPECT_EQ(load("s/b.py").files.at(0).language, options_.language);
}

TEST_F(Load, NothingDependsOnWhereTheCorpusLies) {
  write("one/src/a.js");
  write("two/deeper/src/a.js");
  const Corpus first = load("one/src");
  EXPECT_EQ(first.name, "src");
  EXPECT_EQ(first.description, "A folder of source: javascript");
  EXPECT_EQ(first.digest, "aa3cf1d4ec3aabfc");
  EXPECT_EQ(load(folder_ / "two/deeper/src/a.js").digest, first.digest);
  EXPECT_EQ(load("two/deeper/src//").name, "src");
  fs::current_path("two/deeper/src");
  EXPECT_EQ(load(".").name, "src");
  EXPECT_EQ(load("../").name, "deeper");
  EXPECT_NE(load("..").digest, first.digest);
}

TEST_F(Load, LineEndsAndMarksChangeNoCount) {
  for (const char* text : {"a\n\nb\n", "a\n\nb", "a\r\n\r\nb\r\n", "a\r\rb\r", "\uFEFFa\n\nb"}) {
    write("a.js", text);
    const Corpus corpus = load("a.js");
    EXPECT_EQ(corpus.lines, 3) << text;
    EXPECT_EQ(corpus.tokens, 2) << text;
    EXPECT_EQ(corpus.bytes, std::string_view(text).size());
  }
}

TEST_F(Load, NamesTheFirstBadOffset) {
  const std::pair<std::string, size_t> cases[] = {{"caf\xE9 x", 3},
                                                  {"ab\xE2\x82", 2},
                                                  {"\xC0\x80", 0},
                                                  {"é\xED\xA0\x80", 2},
                                                  {"a\xF4\x90\x80\x80", 1},
                                                  {"\xFF\xFEx\0"s, 0},
                                                  {"x\0=\0\xE9\0"s, 1},
                                                  {"\0x\0="s, 0},
                                                  {std::string(100'000, 'a') + "\x80", 100'000}};
  for (const auto& [text, offset] : cases) {
    write("bad.js", text);
    EXPECT_THAT(
        [&] { load("bad.js"); },
        Refuses("bad.js", "UTF-8 at offset " + std::to_string(offset) + ";", "--source-encoding"));
  }
}

TEST_F(Load, AFolderPassesOverBadTextWithAWarning) {
  write("s/good.js");
  write("s/bad.js", "caf\xE9 x");
  check("s");
  EXPECT_THAT(warnings_, IsEmpty());
  EXPECT_THAT(uris("s"), ElementsAre("good.js"));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("s/bad.js: not valid UTF-8 at offset 3"),
                                     "s: passed over 1 file (1 in another encoding)"));
}

TEST_F(Load, Transcodes) {
  write("latin.js", "caf\xE9");
  write("wide.js", "\xFF\xFEx\0\xAC\x20"s);
  write("odd.js", "x\0y"s);
  EXPECT_EQ(read_source("latin.js", "latin1"), "café");
  EXPECT_EQ(read_source("wide.js", "utf-16"), "x€");
  EXPECT_THAT([] { read_source("odd.js", "utf-16le"); }, Refuses("utf-16le at offset 2"));
  write("held.js", "ba");
  EXPECT_EQ(read_source("held.js", "cp1258"), "ba");
  options_.source_encoding = "latin-99";
  EXPECT_THAT([&] { check("latin.js"); }, Refuses("latin-99", "iconv --list"));
}

TEST_F(Load, OddNamesBecomeUtf8AndMessagesStayOneLine) {
  write("d\xFF/caf\xE9.js");
  EXPECT_EQ(load("d\xFF").name, "d\\xFF");
  EXPECT_THAT(uris("d\xFF"), ElementsAre("caf\\xE9.js"));
  EXPECT_THAT([&] { check("no\nsuch"); }, Refuses("no\\x0Asuch", "list corpora"));
}

TEST_F(Load, RefusesAnEmptyCorpusButNotAnEmptyFileToInspect) {
  write("none/notes.txt");
  write("blank/a.js", "// only a comment\n");
  write("empty.js", "");
  EXPECT_THAT([&] { check("none"); }, Refuses("none", "empty", "1 of no known language"));
  EXPECT_THAT([&] { load("blank"); }, Refuses("blank", "empty"));
  EXPECT_THAT([&] { load("empty.js"); }, Refuses("empty.js", "empty"));
  EXPECT_THAT(load_file("empty.js", languages_, options_).tokens, IsEmpty());
}

TEST_F(Load, RefusesWhatIsNoFile) {
  ASSERT_EQ(mkfifo("pipe.js", 0600), 0);
  EXPECT_THAT([&] { check("pipe.js"); }, Refuses("pipe.js", "not a regular file"));
  EXPECT_THAT([&] { load_file(".", languages_, options_); }, Refuses("not a regular file"));
  EXPECT_THAT([] { read_source("gone.js", ""); }, Refuses("gone.js", "No such file"));
}

TEST_F(Load, RefusesTooManyBytesFromSizesAlone) {
  write("s/a.js");
  write("s/b.js");
  fs::resize_file("s/a.js", uint64_t{1} << 31);
  fs::resize_file("s/b.js", (uint64_t{1} << 31) - 4);
  EXPECT_NO_THROW(check("s"));
  fs::resize_file("s/b.js", (uint64_t{1} << 31) - 3);
  EXPECT_THAT([&] { load("s"); }, Refuses("s: too large", "--exclude"));
  fs::resize_file("s/a.js", uint64_t{1} << 32);
  EXPECT_THAT([] { read_source("s/a.js", ""); }, Refuses("s/a.js: too large"));
}

TEST_F(Load, APathWinsOverAName) {
  write("long-line/a.js");
  EXPECT_THAT(uris("long-line"), ElementsAre("a.js"));
}

}  // namespace
}  // namespace locbench
