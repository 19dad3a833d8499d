#include "corpora/front_end/lexer.hpp"

#include <set>
#include <string>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "corpora/front_end/languages.hpp"
#include "corpora/front_end/outline.hpp"

namespace locbench {
namespace {

using namespace std::string_literals;

std::string lex(const std::string& name, const std::string& text) {
  return token_outline(language(name), text);
}

std::vector<TokenRecord> tokens(const std::string& name, const std::string& text) {
  return parse_file("", text, language(name)).tokens;
}

TEST(Lexer, Cpp) {
  EXPECT_EQ(lex("cpp", "a->*b <<= c<=>d...e..f"),
            "name<a> ->* name<b> <<= name<c> <=> name<d> ... name<e> . . name<f>");
  EXPECT_EQ(lex("cpp", "1'000u 0x1p-3 0xe+1 .5f 1.e+5"),
            "number<1'000u> number<0x1p-3> number<0xe> + number<1> number<.5f> number<1.e+5>");
  EXPECT_EQ(lex("cpp", R"(u8"a\"b" L'\'' u8x"c")"),
            R"(string<u8"a\"b"> string<L'\''> name<u8x> string<"c">)");
  EXPECT_EQ(lex("cpp", "R\"x(a)\"\n)x\" R\"no\""),
            "string<R\"x(a)\"\n)x\"> name<R> string<\"no\">");
  EXPECT_EQ(lex("cpp", "a /*/ b **/ c // d \\\n e\nf"), "name<a> name<c> name<f>");
  EXPECT_EQ(lex("cpp", "reinterpret_cast reinterpret_casts If"),
            "reinterpret_cast name<reinterpret_casts> name<If>");
}

TEST(Lexer, JavaScript) {
  EXPECT_EQ(lex("js", "a / b / c"), "name<a> / name<b> / name<c>");
  EXPECT_EQ(lex("js", R"(/a/.test(/[/]\//gi) / 2)"),
            R"(regex</a/> . name<test> ( regex</[/]\//gi> ) / number<2>)");
  EXPECT_EQ(lex("js", "return /* c */ /=/; i++ / this / 2"),
            "return regex</=/> ; name<i> ++ / this / number<2>");
  EXPECT_EQ(lex("js", "`a${{b}}c${`d${/e/}`}\\${` `f`"),
            "template<`a${> { name<b> } template<}c${> template<`d${> regex</e/> template<}`> "
            "template<}\\${`> string<`f`>");
  EXPECT_EQ(lex("ts", "#!/bin/x\ntype $a = this.#b"), "name<type> name<$a> = this . name<#b>");
}

/// The text is one token of this kind, or no token for a comment, and the code after it is read.
void expect_whole(const std::string& name, const std::string& text,
                  const std::string& kind = "string") {
  EXPECT_EQ(lex(name, text + "\nx"),
            (kind == "comment" ? "" : kind + "<" + text + "> ") + "name<x>");
}

TEST(Lexer, ReadsAnInterpolatedStringAsOneToken) {
  for (const char* text : {R"(f"{a["#"]}: {", ".join(b)}")", "F'{\n a # it's\n}'", R"(f"{{")",
                           R"(rf"\{{\"{f"{"}"}"}")", R"(f"{a:'>{b["w"]}}{c:#x}{ {1: 2}[1] }")",
                           R"(f"""{"""a"""}""")", R"("{")"}) {
    expect_whole("python", text);
  }
  for (const char* text :
       {R"x($"{(a ? "/**" : "/*")}")x", R"($"{a:0'}{'"'}{global::A.B["}"] /* " */}")",
        R"($@"\{a["b"]}""")", R"("""" a """ b """")", R"($$"""{ {{a["""b"""]}} }""")", R"("")"}) {
    expect_whole("csharp", text);
  }
  for (const char* text :
       {R"(@$"C:\{a}\")", R"($"""{f "a" '"' b'}""")", R"($$"""{"{{a}}"}""")", R"($$$$"""{{{""")"})
    expect_whole("fsharp", text);
  const std::string deep(100000, '"');
  std::string nested;
  for (int level = 0; level < 100000; ++level) nested += "f\"{";
  EXPECT_EQ(tokens("python", nested + deep).at(0).kind, token_kind::string);
}

TEST(Lexer, ReadsAFormatAsPythonDoes) {
  for (const char* text : {R"(f"{a:{{"w": 5}["w"]}}")", R"(f"{a:{b:{{"'"}}}}{{")", R"(f"{a:>5}{{")",
                           R"(f"{a:{b}{{}")", R"(f"{a:\}{{")", R"(f"{a::>#10x}")"}) {
    expect_whole("python", text);
  }
}

TEST(Lexer, ReadsTheLongestFenceThatRustAllows) {
  for (const size_t size : {17, 255}) {
    const std::string hashes(size, '#');
    const std::string quotes(size + 3, '"');
    expect_whole("rust", fmt::format(R"(r{0}" "{1} /* "{0})", hashes, hashes.substr(1)));
    expect_whole("csharp", fmt::format("{0} {1} /* {0}", quotes, quotes.substr(1)));
  }
}

TEST(Lexer, ReadsNoCodeInADirectivesTextOrInAComment) {
  expect_whole("csharp", "#region a/*.png", "comment");
  expect_whole("csharp", "# error @\"", "comment");
  EXPECT_EQ(lex("csharp", "#if regional"), "# if name<regional>");
  for (const char* text : {"(* with (*) to *)", R"x((* "(*" @"\" '"' it's *))x",
                           R"x((* "*)" (* a *) *))x", R"x((* @$"\"{" *))x"})
    expect_whole("fsharp", text, "comment");
}

TEST(Lexer, ReadsNoCodeInADeadBranch) {
  EXPECT_EQ(lex("csharp", "#if false\r\na/*.png #endif\r\n#endif\r\nb /* c */"),
            "# name<endif> name<b>");
  EXPECT_EQ(lex("csharp", "#if false\n#if A\n#else\n#endif\n@\"\n  # elif B\nb"),
            "# name<elif> name<B> name<b>");
  EXPECT_EQ(lex("csharp", "#if false\n'\n#else\nb"), "# else name<b>");
  EXPECT_EQ(lex("csharp", "a\n#if false\nb\n"), "name<a>");
}

TEST(Lexer, ReadsJavasUnicodeEscapesAsWhatTheyStandFor) {
  for (const char* text :
       {"\\u0022\\u0022\\u0022\n a\"\"\"", "\"\\uu0022\"\n a\"\\u0022\"", "\"a\\u0022",
        "\"\\\\u0022\"", "\"\\u005c\\u0022\"", "'\\u005c''", "\"\\u00e9\\u12\""})
    expect_whole("java", text);
  for (const char* text : {"/\\u002a a \\u002a/", "\\u002f/ a", "// \\\\u000a a"})
    expect_whole("java", text, "comment");
  expect_whole("java", "\\u0061b\\u00e9", "name");
  EXPECT_EQ(lex("java", "// a\\u000a b\\u0020c / d"), "name<b> name<c> / name<d>");
}

TEST(Lexer, ReadsARegexAfterOfAndAfterALineThatEndsAStatement) {
  for (const std::string start :
       {"for (const m of ", "for await ([a, f(b)] of ", "import y from \"m\"\n", "let a\r\n  ",
        "for (a /* b */ of /**/ /* c */ ", "import \"m\"\n/* a */ ", "if /* a */ (b) /* c */ "})
    EXPECT_NE(lex("js", start + "/['`]/g.exec(s)").find(" regex</['`]/g> . "), std::string::npos)
        << start;
  for (const std::string member : {".c", "\n  .c", "?.c", "[Symbol.match]"})
    EXPECT_TRUE(lex("js", "break a\n/b/" + member).starts_with("break name<a> regex</b/> "))
        << member;
  for (const char* text :
       {"for (a = of /b/ c;;)", "f(a, of /b/ c)", "a = b\n/c/g.d", "a\n/ b / c.d", "a\n/b/.5",
        "'a'\n/ b\n.c", "a /* if (b) */ /c/ d", "a.default /* b */ /c/ d"})
    EXPECT_EQ(lex("js", text).find("regex"), std::string::npos) << text;
}

TEST(Lexer, ReadsARegexWhereAStatementStarts) {
  EXPECT_EQ(lex("js", "if (ready) /a\"b/.test(name);\nconst"),
            "if ( name<ready> ) regex</a\"b/> . name<test> ( name<name> ) ; const");
  EXPECT_EQ(lex("js", "while (f(')')) /'/.a"),
            "while ( name<f> ( string<')'> ) ) regex</'/> . name<a>");
  EXPECT_EQ(lex("js", "{}\n/'/.a"), "{ } regex</'/> . name<a>");
  EXPECT_EQ(lex("js", "a! / f(b)! / c"), "name<a> ! / name<f> ( name<b> ) ! / name<c>");
  for (const std::string start : {"return!", "a&&!", "if(a)!", "for await (a of b) "}) {
    EXPECT_TRUE(lex("js", start + "/'/").ends_with(" regex</'/>")) << start;
  }
  EXPECT_EQ(lex("js", "f(a) /b/ c"), "name<f> ( name<a> ) / name<b> / name<c>");
  EXPECT_EQ(lex("js", "a.if(b) /c/ d.default /e/ f"),
            "name<a> . if ( name<b> ) / name<c> / name<d> . default / name<e> / name<f>");
}

TEST(Lexer, ReadsJsxAsTypeScriptsParserDoes) {
  EXPECT_EQ(lex("js", "(<p>Put files in src/* please</p>);\nconst"),
            "( < name<p> > string<Put files in src/* please> < / name<p> > ) ; const");
  EXPECT_EQ(lex("js", "(<p>It's {n} of them</p>) / 2"),
            "( < name<p> > string<It's > { name<n> } string<of them> < / name<p> > ) / number<2>");
  EXPECT_EQ(
      lex("js", R"(<a-b c:d="\" /* e */ f={{g: `${<h/>}`}}><>'</></a-b> / 2)"),
      R"(< name<a-b> name<c> : name<d> = string<"\"> name<f> = { { name<g> : template<`${> < name<h> / > template<}`> } } > )"
      "< > string<'> < / > < / name<a-b> > / number<2>");
  EXPECT_EQ(lex("js", "<A<B<C>> d='e'/> / 2"),
            "< name<A> < name<B> < name<C> > > name<d> = string<'e'> / > / number<2>");
}

TEST(Lexer, TellsTypeParametersAndCastsFromJsx) {
  for (const std::string start :
       {"<T,>(a) => a", "<T extends U>(a) => a", "<T>(a: B<T>) => a", "{<T>(a): T}",
        "a.default <b> c", "function <T>(a) { b }", "class<T> { a }", "<const T>(a) => a"}) {
    EXPECT_TRUE(lex("js", start + "; if").ends_with(" ; if")) << start;
  }
  EXPECT_EQ(lex("js", "<b>(a)</b>"), "< name<b> > string<(a)> < / name<b> >");
  EXPECT_EQ(parse_file("a.TS", "<any>a + b", language("js")).tokens.size(), 6U);
  EXPECT_EQ(parse_file("a.tsx", "<any>a + b", language("js")).tokens.size(), 4U);
}

TEST(Lexer, FollowsDeepJsx) {
  std::string text = "<a>'</a>";
  for (int depth = 0; depth < 5; ++depth)
    text.insert(0, "<a><b><c>{x && ").append("}'</c></b></a>");
  for (int depth = 0; depth < 5; ++depth) text.insert(0, "<a>").append("'</a>");
  EXPECT_TRUE(lex("js", text + "; if").ends_with("string<'> < / name<a> > ; if"));
}

TEST(Lexer, TellsWhetherTheTextEndsUnclosed) {
  for (const char* text : {"a /* b\n", "`a\nb", "`${a", "`${a}b", "'a", "(<p>a"}) {
    EXPECT_TRUE(parse_file("", text, language("js")).ends_unclosed) << text;
  }
  for (const char* text : {"", "a // b", "a /* b */", "'a\nb", "`${a}`", "(<p>a</p>", "a ="}) {
    EXPECT_FALSE(parse_file("", text, language("js")).ends_unclosed) << text;
  }
}

TEST(Lexer, Python) {
  EXPECT_EQ(lex("python", "Rb'\\'' f\"\"\"a\"\n\"\"\" '' x # y"),
            "string<Rb'\\''> string<f\"\"\"a\"\n\"\"\"> string<''> name<x>");
  EXPECT_EQ(lex("python", "größe //= 1_0j ** -1e-3"),
            "name<größe> //= number<1_0j> ** - number<1e-3>");
}

TEST(Lexer, BrightScript) {
  EXPECT_EQ(lex("brightscript", "IF a$ <> \"x\"\"y\" THEN n% = &HFF ' c\nREM d\nremark = 1#"),
            "IF name<a$> <> string<\"x\"\"y\"> THEN name<n%> = number<&HFF> name<remark> = "
            "number<1#>");
}

TEST(Lexer, JoinsKeywordsAcrossBlanksAlone) {
  EXPECT_EQ(tokens("brs", "End \t If").size(), 1U);
  for (const char* text : {"end\nif", "end iffy", "end if$", "ends if"}) {
    EXPECT_EQ(tokens("brs", text).size(), 2U) << text;
  }
}

TEST(Lexer, Rbs) {
  EXPECT_EQ(lex("rbs", "%a{pure} def map!: (?@@a) -> A::B? # c"),
            "string<%a{pure}> def name<map!> : ( ? name<@@a> ) -> name<A> :: name<B> ?");
}

TEST(Lexer, Vox) {
  EXPECT_EQ(lex("d", "a[1..2] /+ /+ b +/ c +/ r\"\\\" u8"),
            "name<a> [ number<1> .. number<2> ] string<r\"\\\"> u8");
}

TEST(Lexer, FSharp) {
  EXPECT_EQ(lex("fsharp", "let! x' : 'a = (*) 'é' '\\n' (* (* b *) *) @\"\\\"\"\" [|1..2|]"),
            "let! name<x'> : name<'a> = (*) string<'é'> string<'\\n'> string<@\"\\\"\"\"> [| "
            "number<1> .. number<2> |]");
}

TEST(Lexer, PureScript) {
  EXPECT_EQ(lex("purescript", "f' <$?> 'x' {- a -} >>= b -- c"),
            "name<f'> <$?> string<'x'> >>= name<b>");
}

TEST(Lexer, TakesAnyByte) {
  EXPECT_EQ(lex("cpp", "a\0\x01 @ \"\0\" /*\0*/ b"s),
            "name<a> unknown<\0> unknown<\x01> unknown<@> string<\"\0\"> name<b>"s);
}

TEST(Lexer, EndsWhatIsNotClosedBeforeTheLineEnds) {
  EXPECT_EQ(lex("python", "'a\r\nb '''c\r\nd\r\n\r\n"), "string<'a> name<b> string<'''c\r\nd>");
  EXPECT_EQ(lex("js", "(/a\\\r\nb"), "( regex</a\\> name<b>");
  EXPECT_EQ(lex("cpp", "\"a\\"), "string<\"a\\>");
}

TEST(Lexer, MakesTokensOfTriviaOnRequest) {
  Languages languages(true);
  EXPECT_EQ(token_outline(languages.resolve("python"), "\xEF\xBB\xBF a \t# b\r\n\n"),
            "whitespace< > name<a> whitespace< \t> comment<# b> line_end<\r\n> line_end<\n>");
}

TEST(Lexer, MarksTheFirstTokenOfEachLogicalLine) {
  std::string marks;
  for (const TokenRecord& token : tokens("cpp", "a b\n /**/ c \\\n d // e\rf")) {
    marks += token.starts_line ? '^' : '-';
  }
  EXPECT_EQ(marks, "^-^-^");
}

TEST(Lexer, GivesEqualNamesEqualSymbols) {
  const std::string stem(40, 'x');
  std::set<uint32_t> symbols;
  for (size_t place = 0; place < stem.size(); ++place) {
    const std::string name = std::string(stem).replace(place, 1, "y");
    const auto pair = tokens("cpp", std::string(name).append("+").append(name));
    EXPECT_EQ(pair[0].symbol, pair[2].symbol);
    symbols.insert(pair[0].symbol);
  }
  EXPECT_EQ(symbols.size(), stem.size());
  const auto folded = tokens("brightscript", "Total tOTAL");
  EXPECT_EQ(folded[0].symbol, folded[1].symbol);
}

TEST(Lexer, KeepsTheStateOfOneTemplateBelow14) {
  for (const TokenRecord& token : tokens("js", "`${ {a:{b:{c:{d:{e:/f/}}}}} }g${h}`")) {
    EXPECT_LT(token.state, 14U);
  }
}

TEST(Lexer, TracksTemplatesTwentyOneDeep) {
  std::string text = "x";
  for (int depth = 0; depth < 21; ++depth) text.insert(0, "`${").append("}`");
  const auto all = tokens("js", text + " y");
  ASSERT_EQ(all.size(), 44U);
  EXPECT_EQ(all[42].kind, token_kind::template_tail);
  EXPECT_EQ(all[43].state, 0U);
}

}  // namespace
}  // namespace locbench
