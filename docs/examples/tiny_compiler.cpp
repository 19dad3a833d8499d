// A recursive-descent compiler for sums and products, with its own tree of pointers. It rewrites
// the tree, prints diagnostics, and handles an edit. The lines that touch locbench end in `// map`.
//
//   g++ -std=c++17 -I layouts/standalone docs/examples/tiny_compiler.cpp && ./a.out
#include <algorithm>
#include <cctype>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "source_map.hpp"  // map

namespace {

locbench::standalone::SourceMap sources;  // map

/// Its kind is '0' for a number, 'a' for a name, or else its operator. An error is '?'.
struct Node {
  char kind = '?';
  unsigned value = 0;
  locbench::standalone::Span span;  // map
  std::unique_ptr<Node> left, right;
};
using Tree = std::unique_ptr<Node>;

size_t characters(std::string_view utf8) {
  return static_cast<size_t>(
      std::count_if(utf8.begin(), utf8.end(), [](char byte) { return (byte & 0xC0) != 0x80; }));
}

void report(const Node& node, const char* message) {
  const auto at = sources.locate(node.span);                                                  // map
  if (!at) return (void)std::puts(message);                                                   // map
  const auto [line, column] = at.range.start;                                                 // map
  const std::string name = at.file->name(), source(at.line_text());                           // map
  const size_t indent = characters(at.text_before()), width = characters(at.text_on_line());  // map
  const std::string caret = std::string(indent, ' ') + '^' + std::string(width - (width > 0), '~');
  std::printf("%s:%u:%u: %s\n%s\n%s\n", name.c_str(), line + 1, column + 1, message, source.c_str(),
              caret.c_str());
}

Tree binary(char kind, Tree left, Tree right) {
  auto node = std::make_unique<Node>();
  node->kind = kind;
  node->span = sources.join(left->span, right->span);  // map
  node->left = std::move(left);
  node->right = std::move(right);
  return node;
}

struct Parser {
  const locbench::standalone::SourceMap::File* file;  // map
  std::string_view text = file->text();               // map
  uint32_t next = 0;

  unsigned char peek() const {
    return next < text.size() ? static_cast<unsigned char>(text[next]) : 0;
  }

  bool is_in_word() const { return std::isalnum(peek()) || peek() >= 0x80; }

  void skip_spaces() {
    while (std::isspace(peek())) ++next;
  }

  Tree operand() {
    skip_spaces();
    auto node = std::make_unique<Node>();
    const uint32_t start = next;
    if (is_in_word()) node->kind = std::isdigit(peek()) ? '0' : 'a';
    for (; is_in_word(); ++next)
      node->value = 10 * node->value + static_cast<unsigned>(peek() - '0');
    node->span = file->span(start, next);  // map
    if (node->kind == '?') report(*node, "expected a number or a name");
    skip_spaces();
    return node;
  }

  Tree product() {
    Tree tree = operand();
    while (peek() == '*' || peek() == '/') {
      const char kind = text[next++];
      tree = binary(kind, std::move(tree), operand());
    }
    return tree;
  }

  Tree sum() {
    Tree tree = product();
    while (peek() == '+') {
      ++next;
      tree = binary('+', std::move(tree), product());
    }
    return tree;
  }
};

/// Moves a constant factor to the right, and folds `x * 0`. A location is a plain value, so a node
/// keeps it when it is moved, and a new node can take that of the nodes it replaces.
void simplify(Tree& tree) {
  if (!tree->left) return;
  simplify(tree->left);
  simplify(tree->right);
  if (tree->kind == '*' && tree->left->kind == '0') std::swap(tree->left, tree->right);
  if (tree->right->kind != '0' || tree->right->value != 0) return;
  if (tree->kind == '/') report(*tree, "division by zero");
  if (tree->kind == '*') tree = std::make_unique<Node>(Node{'0', 0, tree->span, {}, {}});  // map
}

Tree compile(Parser parser) {
  Tree tree = parser.sum();
  simplify(tree);
  return tree;
}

}  // namespace

int main() {
  const auto* file = sources.add("total.calc", "0 * tax +\ngröße / 0");  // map
  if (file == nullptr) return 1;
  const Tree before = compile({file});
  report(*before->left, "this is always 0");

  // An editor's didChange: on the second line, `0` becomes `4 +`.
  if (!sources.edit(file, {1, 8}, {1, 9}, "4 +")) return 1;  // map
  compile({file});
  report(*before, "a node from before the edit has no location");
}
