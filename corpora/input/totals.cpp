#include "corpora/input/totals.hpp"

#include "corpora/input/digest.hpp"
#include "corpora/input/load.hpp"

namespace locbench {
namespace {

/// With a zero byte after each URI and each text. A tape's records follow as whole numbers.
std::string digest_of(const Corpus& corpus) {
  Fnv1a hash;
  const auto add_span = [&](Span span, uint64_t more) {
    for (const uint64_t value : {uint64_t{raw(span.start)}, uint64_t{raw(span.end)}, more})
      hash.add(value);
  };
  for (const auto& file : corpus.files) {
    for (const std::string_view part : {std::string_view(file.uri), file.text.view()}) {
      hash.add(part);
      hash.add(0);
    }
    if (!corpus.tape) continue;
    for (const TokenRecord& token : file.tokens) add_span(token.span, token.synthetic ? 1 : 0);
    for (const NodeRecord& node : file.nodes) {
      add_span(node.span, uint64_t{node.descendants} * 2 + (node.synthetic ? 1 : 0));
      for (const NamedChild& child : node.named) add_span(child.span, child.required ? 1 : 0);
    }
    for (const NodeId node : file.type_nodes) hash.add(raw(node));
    for (const TokenId token : file.type_tokens) hash.add(raw(token));
  }
  return hash.hex();
}

}  // namespace

uint64_t count_lines(std::string_view text) {
  text.remove_prefix(byte_order_mark_size(text));
  if (text.empty()) return 0;
  uint64_t lines = 1;
  for (size_t at = 0; at + 1 < text.size(); ++at) {
    lines += text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n');
  }
  return lines;
}

void add_totals(Corpus& corpus) {
  for (const SourceFile& file : corpus.files) {
    corpus.bytes += file.text.view().size();
    corpus.lines += count_lines(file.text.view());
    corpus.tokens += file.tokens.size();
    corpus.nodes += file.nodes.size();
  }
  corpus.digest = digest_of(corpus);
}

}  // namespace locbench
