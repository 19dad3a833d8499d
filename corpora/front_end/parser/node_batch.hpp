// The few nodes that the parser hands over at a time.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "corpora/front_end/grammar.hpp"
#include "layouts/records.hpp"

namespace locbench::parsing {

/// The values of ChildName.
enum class Part : uint8_t {
  keyword,
  name,
  arguments,
  condition,
  value,
  body,
  op,
  otherwise,
  open,
  close
};

/// Where a node begins: its first token, and how many nodes there were by then.
struct Mark {
  uint32_t token = 0;
  uint32_t nodes = 0;
};

constexpr TokenSpan token_span(uint32_t first, uint32_t end) {
  return first < end ? TokenSpan{TokenId{first}, TokenId{end}} : TokenSpan{};
}

class NodeBatch {
 public:
  void start(std::span<const TokenRecord> tokens) {
    tokens_ = tokens;
    total_ = 0;
  }

  void clear() { size_ = named_size_ = 0; }
  /// A full batch still has room for one step of the parser.
  bool full() const { return size_ >= usual_size; }
  std::span<const NodeRecord> nodes() const { return {nodes_.data(), size_}; }
  /// Since the start of the file.
  uint32_t total() const { return total_; }

  /// Adds the node that holds everything from `start` up to the token `end`.
  void add(NodeKind kind, Mark start, uint32_t end) {
    const TokenSpan tokens = token_span(start.token, end);
    nodes_[size_++] = {.span = span_of(tokens),
                       .tokens = tokens,
                       .descendants = total_++ - start.nodes,
                       .kind = raw(kind),
                       .named = {named_.data() + named_size_, 0}};
  }

  /// These name a part of the node just added. Required parts come first.
  void required(Part part, TokenSpan tokens) { name(part, true, tokens); }
  void optional(Part part, TokenSpan tokens) { name(part, false, tokens); }

 private:
  static constexpr size_t usual_size = 56;
  static constexpr size_t capacity = usual_size + 8;
  static constexpr size_t most_parts = 6;

  Span span_of(TokenSpan tokens) const {
    if (tokens.empty()) return {};
    return {tokens_[raw(tokens.first)].span.start, tokens_[raw(tokens.last())].span.end};
  }

  void name(Part part, bool required, TokenSpan tokens) {
    named_[named_size_++] = {ChildName{raw(part)}, required, tokens, span_of(tokens)};
    std::span<const NamedChild>& named = nodes_[size_ - 1].named;
    named = {named.data(), named.size() + 1};
  }

  std::span<const TokenRecord> tokens_;
  size_t size_ = 0;
  size_t named_size_ = 0;
  uint32_t total_ = 0;
  std::array<NodeRecord, capacity> nodes_;
  std::array<NamedChild, capacity * most_parts> named_;
};

}  // namespace locbench::parsing
