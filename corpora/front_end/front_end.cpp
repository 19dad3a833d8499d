#include "corpora/front_end/front_end.hpp"

#include <algorithm>
#include <utility>

#include "corpora/front_end/description/vocabulary.hpp"
#include "corpora/front_end/lexer.hpp"
#include "corpora/front_end/parser.hpp"

namespace locbench {
namespace {

const Language& dialect_of(const Uri& uri, const Language& language) {
  const std::string name = lower_case(uri);
  const bool has_no_markup =
      std::ranges::any_of(language.extensions_without_markup,
                          [&](const std::string& ending) { return name.ends_with(ending); });
  return has_no_markup ? *language.without_markup : language;
}

}  // namespace

SourceFile parse_file(Uri uri, std::string text, const Language& described) {
  const Language& language = dialect_of(uri, described);
  SourceFile file;
  file.uri = std::move(uri);
  file.text = PaddedText(std::move(text));
  file.language = &language;

  Lexer lexer(language, file.text.view());
  for (TokenRecord token; lexer.next(token);) file.tokens.push_back(token);
  file.tokens.shrink_to_fit();
  file.ends_unclosed = lexer.ended_unclosed();

  // Parsing twice, first to count, costs less than growing these vectors and then copying them.
  Parser parser;
  const auto each_node = [&](auto visit) {
    parser.start(language, file.text.view(), file.tokens);
    for (auto batch = parser.advance(); !batch.empty(); batch = parser.advance()) {
      for (const NodeRecord& node : batch) visit(node);
    }
  };
  size_t nodes = 0;
  size_t named = 0;
  each_node([&](const NodeRecord& node) {
    ++nodes;
    named += node.named.size();
  });
  file.nodes.reserve(nodes);
  file.named.reserve(named);
  each_node([&](NodeRecord node) {
    file.named.insert(file.named.end(), node.named.begin(), node.named.end());
    node.named = std::span(file.named).last(node.named.size());
    file.nodes.push_back(node);
  });
  return file;
}

}  // namespace locbench
