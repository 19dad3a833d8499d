"""The changes that are really made to the native parsers, each with what predicts it."""

from dataclasses import dataclass

from .native_parsers import Substitution


@dataclass
class Change:
    parser: str
    # Options of `heap` with their arguments, or a cheap win's subject with its property.
    asked: tuple[str, ...]
    substitutions: list[Substitution]
    words: str


def file_name_class(stored: str, store: str, fetch: str) -> str:
    """It stands in for Jsonnet's `std::string`, and keeps each name once."""
    return f"""#include <unordered_set>
#include <vector>
struct FileName {{
  static const std::string* shared(const std::string& name) {{
    static std::unordered_set<std::string> all;
    return &*all.insert(name).first;
  }}
  static inline std::vector<const std::string*> numbered;
  static unsigned number_of(const std::string* name) {{
    for (unsigned at = 0; at < numbered.size(); ++at) if (numbered[at] == name) return at;
    numbered.push_back(name);
    return numbered.size() - 1;
  }}
  {stored} own;
  FileName(const std::string& name = "") : own({store}) {{}}
  operator const std::string&() const {{ return *{fetch}; }}
  size_t length() const {{ return {fetch}->length(); }}
  friend std::ostream& operator<<(std::ostream& out, FileName name) {{
    return out << static_cast<const std::string&>(name);
  }}
}};
"""


def with_file_name(*parts: str) -> list[Substitution]:
    return [("core/static_error.h", "namespace jsonnet::internal {\n",
             file_name_class(*parts) + r"\g<0>"),
            ("core/static_error.h", "std::string file;", "FileName file;")]


TOML_PATH = """struct source_path_ptr {
  static inline std::vector<std::shared_ptr<const std::string>> all{nullptr};
  uint32_t number = 0;
  source_path_ptr() = default;
  source_path_ptr(std::shared_ptr<const std::string> path) : number(all.size()) {
    all.push_back(path);
  }
  explicit operator bool() const { return number != 0; }
  const std::string& operator*() const { return *all[number]; }
};"""
TOML_FLAGS = """struct no_flags {
  explicit no_flags(value_flags = {}) {}
  void operator=(value_flags) {}
  operator value_flags() const { return {}; }
};
[[no_unique_address]] std::conditional_t<std::is_same_v<ValueType, std::string>, no_flags,
                                         value_flags> flags_{};"""
CMARK_PLACE = ("--replace", "cmark_node.start_line+start_column+end_line+end_column=8")
CMARK_SHORTS = [("cmark/node.h", r"int ((start|end)_(line|column));", r"uint16_t \1;")]

CHANGES = [
    Change("cmark-gfm", CMARK_PLACE, CMARK_SHORTS,
           "Four shorts for four ints"),
    Change("cmark-gfm", ("--without", "user_data,user_data_free_func"), [
        ("cmark/node.h", r"void \*user_data;\s*cmark_free_func user_data_free_func;", ""),
        ("cmark/node.c", r"\b(e|node)->user_data", "no_user_data"),
        ("cmark/node.c", '#include "node.h"',
         r"\g<0>\nstatic void *no_user_data;\nstatic cmark_free_func no_user_data_free_func;")],
        "No user data"),
    Change("cmark-gfm in its arena", CMARK_PLACE, CMARK_SHORTS,
           "Four shorts for four ints"),
    Change("Gumbo", ("--replace", "GumboSourcePosition=8"), [
        ("src/gumbo.h", r"unsigned int line;\s*unsigned int column;",
         "unsigned int line : 20, column : 12;")],
        "A line and a column in 32 bits"),
    Change("Gumbo", ("field-order", "GumboInternalNode"), [
        ("src/gumbo.h", r"GumboNodeType type;(.*?)(GumboParseFlags parse_flags;)",
         r"\1GumboNodeType type; \2")],
        "`type` beside `parse_flags`"),
    Change("Jsonnet", ("--replace", "LocationRange=12"), [
        *with_file_name("unsigned", "number_of(shared(name))", "numbered[own]"),
        ("core/static_error.h", r"unsigned long line;\s*unsigned long column;",
         "unsigned line : 20, column : 12;")],
        "A file's number, and two positions of 32 bits"),
    Change("Jsonnet", ("shared-strings", "LocationRange.file"),
           with_file_name("const std::string*", "shared(name)", "own"),
           "A pointer to a shared name"),
    Change("Jsonnet", ("size-class", "Index"), [
        ("core/ast.h", r"    bool isSlice;\n", ""),
        ("core/ast.h", r"ASTType type;", r"\g<0> bool isSlice = false;"),
        ("core/ast.h", r"isSlice\((\w+)\),\s*index\((\w+)\)", r"index((isSlice = \1, \2))")],
        "`isSlice` in its base's padding"),
    Change("toml++", ("--replace", "source_region=12"), [
        ("toml++/impl/source_region.h", r"using source_path_ptr = [^;]*;", TOML_PATH),
        ("toml++/impl/source_region.h", "#pragma once", r"\g<0>\n#include <vector>"),
        ("toml++/impl/source_region.h", "source_index line;", "source_index line : 20;"),
        ("toml++/impl/source_region.h", "source_index column;", "source_index column : 12;")],
        "A file's number, and two positions of 32 bits"),
    Change("toml++", ("size-class", "value<string>"), [
        ("toml++/impl/value.h", r"value_flags flags_ = value_flags::none;", TOML_FLAGS)],
        "No flags for a string"),
    # Without its switch, proc-macro2 also keeps no record of each file.
    Change("syn", ("--replace", "Span=0", "--replace", "FileInfo=0"),
           [("proc-macro2*/src/*.rs", "span_locations", "never")],
           "Built without `span_locations`"),
    Change("syn", ("spare-capacity", "Block.stmts"), [
        ("syn*/src/stmt.rs", r"Ok\(stmts\)", r"stmts.shrink_to_fit(); \g<0>")],
        "`shrink_to_fit`"),
    Change("syn", ("large-variant", "Expr::ForLoop"), [
        ("syn*/src/expr.rs", r"ForLoop\(ExprForLoop\)", "ForLoop(BoxedForLoop)"),
        ("syn*/src/expr.rs", r"\nimpl Expr \{", r"\ntype BoxedForLoop = Box<ExprForLoop>;\g<0>"),
        ("syn*/src/expr.rs", r"\| Expr::ForLoop\(ExprForLoop \{ \w+, \.\. \}\)", ""),
        ("syn*/src/expr.rs", r"=> mem::replace\(attrs, new\),",
         r"\g<0> Expr::ForLoop(own) => mem::replace(&mut own.attrs, new),"),
        ("syn*/src/expr.rs", r"=> \*label = Some\(the_label\),",
         r"\g<0> Expr::ForLoop(own) => own.label = Some(the_label),")],
        "A `Box` for the variant"),
    Change("regex-syntax", ("--replace", "Position.line+column=8"), [
        ("regex*/src/ast/mod.rs", r"pub (line|column): usize", r"pub \1: u32"),
        ("regex*/src/ast/mod.rs", r"line: usize, column: usize", "line: u32, column: u32"),
        ("regex*/src/ast/parse.rs", r"fn (line|column)\(&self\) -> usize", r"fn \1(&self) -> u32"),
        ("regex*/src/error.rs", r"(span\.(start|end)\.(line|column))", r"(\1 as usize)")],
        "`u32` for `usize`"),
]
