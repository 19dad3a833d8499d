// Tokens and trees as short strings, for tests to compare.
#pragma once

#include <string>
#include <vector>

#include "corpora/front_end/front_end.hpp"
#include "corpora/front_end/languages.hpp"
#include "corpora/front_end/parser.hpp"

namespace locbench {

inline const Language& language(const std::string& name) {
  static Languages languages;
  return languages.resolve(name);
}

inline std::string spelling(const SourceFile& file, Span span) {
  return std::string(file.text.view().substr(raw(span.start), span.width()));
}

/// Keywords and operators stand bare, and any other token as in `name<x>`.
inline std::string token_outline(const Language& language, const std::string& text) {
  const SourceFile file = parse_file("", text, language);
  std::string outline;
  for (const TokenRecord& token : file.tokens) {
    const std::string kind(token_kind_name(language, token.kind));
    const std::string word = spelling(file, token.span);
    if (!outline.empty()) outline += ' ';
    if (kind == "keyword" || kind == "operator") {
      outline += word;
    } else {
      outline.append(kind).append("<").append(word).append(">");
    }
  }
  return outline;
}

/// Names and literals stand bare, and any other node as in `call{f x}`. The root is left out.
inline std::string tree_outline(const Language& language, const std::string& text) {
  const SourceFile file = parse_file("", text, language);
  std::vector<std::string> outlines;
  std::string children;
  for (const NodeRecord& node : file.nodes) {
    children.clear();
    const size_t first = outlines.size() - node.descendants;
    for (size_t end = outlines.size(); end > first; end -= file.nodes[end - 1].descendants + 1) {
      children.insert(0, outlines[end - 1] + (children.empty() ? "" : " "));
    }
    std::string kind(node_kind_name(*file.language, node.kind));
    const bool bare = kind == "name" || kind == "literal";
    outlines.push_back(bare ? spelling(file, node.span) : kind.append('{' + children + '}'));
  }
  return children;
}

}  // namespace locbench
