#include "corpora/front_end/languages.hpp"

#include <fstream>
#include <sstream>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "corpora/front_end/outline.hpp"

namespace locbench {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// The description that the manual gives as its example.
std::string manual_example() {
  std::ostringstream manual;
  manual << std::ifstream(LOCBENCH_SOURCE_DIR "/docs/languages.md").rdbuf();
  const std::string text = manual.str();
  const size_t start = text.find("```json\n") + 8;
  return text.substr(start, text.find("```", start) - start);
}

class Descriptions : public testing::Test {
 protected:
  void TearDown() override { fs::remove(path); }

  const Language& load(const std::string& json) {
    std::ofstream(path, std::ios::binary) << json;
    return languages.resolve(path);
  }

  /// `more` are further keys of a description that is otherwise empty.
  const Language& load_keys(const std::string& more) {
    return load(R"({"language": 1, "name": "mine", )" + more + "}");
  }

  template <class Action>
  static std::string error_of(Action action) {
    try {
      action();
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), testing::Not(HasSubstr("\n")));
      return error.what();
    }
    return "no error";
  }

  Languages languages;
  std::string path = testing::TempDir() + "language-" + std::to_string(getpid()) + ".json";
};

TEST_F(Descriptions, AreFoundByNameAliasOrExtensionInAnyCase) {
  EXPECT_EQ(languages.resolve("C++").name, "cpp");
  EXPECT_EQ(languages.resolve("TypeScript").name, "javascript");
  EXPECT_EQ(languages.for_path("a.b/MAIN.BRS"), &languages.resolve("brighterscript"));
  EXPECT_EQ(languages.for_path("lib.d.ts"), &languages.resolve("js"));
  EXPECT_EQ(languages.for_path("a.py/README"), nullptr);
  EXPECT_EQ(languages.all().size(), 12U);
}

TEST_F(Descriptions, OfAUserWinOverTheBuiltInOnes) {
  const Language* python = &languages.resolve("python");
  const Language& mine = load_keys(R"("extensions": [".PY"])");
  EXPECT_EQ(languages.for_path("a.py"), &mine);
  EXPECT_EQ(languages.for_path("a.pyi"), python);
  EXPECT_EQ(&languages.resolve("Mine"), &mine);
  const Language& replacement = load(R"({"language": 1, "name": "python"})");
  EXPECT_EQ(&languages.resolve("python"), &replacement);
  EXPECT_EQ(languages.all().size(), 13U);
}

TEST_F(Descriptions, MayHaveAByteOrderMarkAndCrlf) {
  const Language& bare = load("\xEF\xBB\xBF{\r\n\"language\": 1,\r\n\"name\": \"bare\"}\r\n");
  EXPECT_EQ(tree_outline(bare, "f(a.b, 1) { c; }"),
            "declaration{signature{f member{a b} 1} block{expression{c}}}");
}

TEST_F(Descriptions, CanDescribeRustAsTheManualDoes) {
  const Language& rust = load(manual_example());
  EXPECT_EQ(token_outline(rust, R"(r r#"a"b"# br"\" &'a 'b' /* /* */ */ 0..1.max(2))"),
            R"(name<r> string<r#"a"b"#> string<br"\"> & name<'a> string<'b'> number<0> .. )"
            "number<1> . name<max> ( number<2> )");
  EXPECT_EQ(tree_outline(rust, "fn f() { if a < b { c } else { let d = 1; } }"),
            "declaration{signature{f} block{control{binary{a b} block{c} "
            "clause{block{declaration{d 1}}}}}}");
}

TEST_F(Descriptions, CanDescribeRawStringsOfAnyLengthAndWordsBeyondAscii) {
  const Language& mine = load_keys(R"("keywords": ["если"], "comments": [{"open": "NB"}],
      "strings": [{"open": "\"\"\"{tag}", "close": "\"\"\"{tag}", "tag": "\""},
                  {"open": "'", "interpolation": "\\(", "escape": "\\"}])");
  EXPECT_EQ(token_outline(mine, R"(если NBx """"a"""b"""" 'c\((d))e' NB f)"),
            R"(если name<NBx> string<""""a"""b""""> template<'c\(> ( name<d> ) template<)e'>)");
}

TEST_F(Descriptions, NameTheKnownOnesWhenOneIsUnknown) {
  EXPECT_THAT(error_of([&] { languages.resolve("cobol"); }),
              HasSubstr("'cobol': use one of brightscript, cpp, csharp, fsharp"));
  EXPECT_THAT(error_of([&] { languages.resolve(path); }), HasSubstr(path + ": No such file"));
  EXPECT_THAT(error_of([&] { languages.resolve("./"); }), HasSubstr("./: Is a directory"));
}

TEST_F(Descriptions, AreRefusedIfTheyAreNone) {
  for (const auto& [json, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "not valid JSON"},
           {"{\n\"a\" \xFF}", "not valid JSON: parse error at line 2, column 5"},
           {"[]", "top level: expected an object, found array"},
           {"{}", "top level: not a language description"},
           {R"({"language": 2, "new": 0})", "language: format 2 is not known"},
           {R"({"language": "1"})", "language: expected a whole number, found string"},
           {R"({"language": 1})", "top level: the key \"name\" is missing"},
           {std::string(100'000, '['), "nested more than 16 deep"},
           {std::string(2'000'000, ' '), "larger than 1 MiB"}}) {
    const std::string& text = json;
    EXPECT_THAT(error_of([&] { load(text); }), testing::StartsWith(path + ": " + message));
  }
}

TEST_F(Descriptions, AreRefusedWithThePlaceAndTheCause) {
  for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
           {R"("name": "twice")", R"(the key "name" stands twice)"},
           {R"("comment": [])", R"(top level: unknown key "comment"; the keys here are)"},
           {R"("keywords": "if")", "keywords: expected an array, found string"},
           {R"("keywords": ["a", "b c"])", R"(keywords[1]: "b c" is neither a name nor)"},
           {R"("keywords": ["seventeen_letters"])", "keywords[0]: a keyword or an operator has 1"},
           {R"("operators": ["\n"])", R"(operators[0]: "\n" holds a control character)"},
           {R"("extensions": ["rs"])", "extensions[0]: an extension is a point"},
           {R"("strings": [{"open": ""}])", "strings[0].open: the string is empty"},
           {R"("strings": [{"open": "«"}])", R"(strings[0].open: "«" must be ASCII)"},
           {R"("strings": [{"open": "'", "tag": "#"}])", R"(strings[0].open: with "tag")"},
           {R"("strings": [{"open": "#"}], "comments": [{"open": "#"}])",
            "strings[0].open: # already opens something else"},
           {R"("grammar": {"lines": "yes"})", R"(grammar.lines: "yes" is not one of ignored)"},
           {R"("grammar": {"values": [","]})", "grammar.values[0]: , has a role already"},
           {R"("grammar": {"constructs": [{"keywords": ["if"], "clauses": ["else"]}]})",
            "grammar.constructs[0].clauses[0]: a clause must be among"}}) {
    const std::string& text = keys;
    EXPECT_THAT(error_of([&] { load_keys(text); }), testing::StartsWith(path + ": " + message));
  }
}

}  // namespace
}  // namespace locbench
