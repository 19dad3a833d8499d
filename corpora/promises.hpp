// Holds a file's records to what layouts/records.hpp promises, for tests and fuzzers.
#pragma once

#include <algorithm>
#include <string_view>

#include "corpora/corpus.hpp"

namespace locbench {

inline bool on_boundaries(const SourceFile& file, Span span) {
  const std::string_view text = file.text.view();
  const auto is_boundary = [&](Offset offset) {
    const char* at = text.data() + raw(offset);
    return (*at & 0xC0) != 0x80 && !(offset != Offset{} && at[-1] == '\r' && *at == '\n');
  };
  return span.start <= span.end && raw(span.end) <= text.size() && is_boundary(span.start) &&
         is_boundary(span.end);
}

inline bool spans_its_tokens(const SourceFile& file, Span span, TokenSpan tokens) {
  if (tokens.end < tokens.first || raw(tokens.end) > file.tokens.size()) return false;
  if (tokens.empty()) return span.width() == 0 && on_boundaries(file, span);
  const TokenRecord& first = file.tokens[raw(tokens.first)];
  const TokenRecord& last = file.tokens[raw(tokens.last())];
  return !first.synthetic && !last.synthetic && span == Span{first.span.start, last.span.end};
}

inline std::string_view broken_by_node(const SourceFile& file, size_t id) {
  const NodeRecord& node = file.nodes[id];
  if (!spans_its_tokens(file, node.span, node.tokens)) return "a node doesn't span its tokens";
  if (!std::ranges::is_partitioned(node.named, &NamedChild::required)) {
    return "an optional child stands before a required one";
  }
  for (const NamedChild& child : node.named) {
    if (!child.required && !child.present()) continue;
    if (!child.present() || !spans_its_tokens(file, child.span, child.tokens) ||
        child.tokens.first < node.tokens.first || child.tokens.end > node.tokens.end) {
      return "a named child lies outside its node";
    }
  }
  if (node.descendants > id) return "a node has more descendants than came before it";
  NodeRecord room = node;
  for (size_t end = id; end > id - node.descendants; end -= file.nodes[end - 1].descendants + 1) {
    const NodeRecord& child = file.nodes[end - 1];
    if (child.descendants >= end - (id - node.descendants) ||
        child.tokens.first < room.tokens.first || child.tokens.end > room.tokens.end ||
        child.span.start < room.span.start || child.span.end > room.span.end) {
      return "a child overlaps a sibling, or lies outside its parent";
    }
    room.tokens.end = child.tokens.first;
    room.span.end = child.span.start;
  }
  return {};
}

/// The first promise that the file breaks, or nothing.
inline std::string_view broken_promise(const SourceFile& file) {
  Offset end{};
  for (const TokenRecord& token : file.tokens) {
    if (!on_boundaries(file, token.span)) return "a token splits a character, or leaves the text";
    if (token.span.start < end) return "tokens overlap";
    if (token.synthetic && token.span != Span{end, end}) return "a synthetic token has a place";
    end = token.span.end;
  }
  if (file.nodes.empty() || file.nodes.back().descendants != file.nodes.size() - 1) {
    return "the last node is not the root";
  }
  for (size_t id = 0; id < file.nodes.size(); ++id) {
    if (const auto broken = broken_by_node(file, id); !broken.empty()) return broken;
  }
  return {};
}

}  // namespace locbench
