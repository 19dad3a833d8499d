// The locations of one file's tokens and nodes, for a tree that never changes. A token or a node
// stores nothing: its number in the order of adding is its handle. The text is not kept.
//
//   SpanTable::Builder builder(text);
//   SpanTable::Token first = builder.token(start, end), last = ...;
//   SpanTable::Node node = builder.node(first, last);
//   SpanTable spans = builder.finish();
//   if (std::optional<Extent> bytes = spans.bytes(node)) spans.lines().range(*bytes);
//
//   token | step: from the end of the token before | size: its bytes  |   see pair_blocks.hpp
//   node  | step: from the last token of the node before | size: its tokens |
//
// Any order gives right answers, and tokens and nodes may alternate. The table is smallest with the
// tokens in source order, and each node after its children. A number that was never added has no
// location.
//
// Any number of threads may query a table at once. A builder belongs to one thread.
// It needs C++17 and the headers beside it, and neither exceptions nor RTTI.
//
// Copyright (c) 2026 The locbench authors. SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>

#include "line_table.hpp"
#include "pair_blocks.hpp"

namespace locbench::standalone {
inline namespace LOCBENCH_TARGET {

class SpanTable {
 public:
  /// Each kind counts from 0. `Token{i}` is the token that was added after `i` others.
  enum class Token : uint32_t {};
  enum class Node : uint32_t {};
  class Builder;

  /// With a larger text, the builder calls `std::abort`. It does so too if a table outgrows its
  /// 32-bit numbers, which takes over 130 million tokens and nodes.
  static constexpr size_t largest_text = INT32_MAX;

  /// Of an empty file.
  SpanTable() = default;

  const LineTable& lines() const { return lines_; }
  uint32_t token_count() const { return blocks_ ? tokens_ : 0; }
  uint32_t node_count() const { return blocks_ ? nodes_ : 0; }

  std::optional<Extent> bytes(Token token) const {
    const auto number = static_cast<uint32_t>(token);
    if (number >= token_count()) return std::nullopt;
    const PairBlock& block = blocks_[number / PairBlock::pairs];
    const PairSums pair = block.at(number % PairBlock::pairs, excesses_.get());
    if (pair.size == no_location) return std::nullopt;
    const uint32_t end = block.base + pair.steps + pair.sizes;
    return Extent{end - pair.size, end};
  }

  /// From its first token to its last. It has no location if either of those has none.
  std::optional<Extent> bytes(Node node) const {
    const auto number = static_cast<uint32_t>(node);
    if (number >= node_count()) return std::nullopt;
    const PairBlock& block = blocks_[blocks_for(tokens_) + number / PairBlock::pairs];
    const PairSums pair = block.at(number % PairBlock::pairs, excesses_.get());
    if (pair.size == 0) return std::nullopt;
    if (pair.size > largest_text) return Extent{~pair.size, ~pair.size};
    const uint32_t end = block.base + pair.steps;
    const std::optional<Extent> first = bytes(Token{end - pair.size}), last = bytes(Token{end - 1});
    if (!first || !last) return std::nullopt;
    return Extent{std::min(first->start, last->start), std::max(first->end, last->end)};
  }

  /// Its lines and columns. `item` is a Token or a Node.
  template <class Item>
  std::optional<Range> range(Item item) const {
    const std::optional<Extent> extent = bytes(item);
    if (!extent) return std::nullopt;
    return lines_.range(*extent);
  }

  /// The members that own heap blocks, for a tool that walks the heap.
  auto owned() const { return std::tie(lines_, blocks_, excesses_); }

 private:
  /// A token's size. A node's is 0 for no location, and the complement of its offset if it is
  /// empty.
  static constexpr uint32_t no_location = UINT32_MAX;

  static size_t blocks_for(size_t pairs) {
    return (pairs + PairBlock::pairs - 1) / PairBlock::pairs;
  }

  LineTable lines_;
  /// Those of the tokens, and then those of the nodes.
  std::unique_ptr<PairBlock[]> blocks_;
  std::unique_ptr<uint8_t[]> excesses_;
  uint32_t tokens_ = 0;
  uint32_t nodes_ = 0;
};

class SpanTable::Builder {
 public:
  /// It reads the text here, and never again.
  explicit Builder(std::string_view text, Encoding encoding = Encoding::utf16) {
    if (text.size() > largest_text) std::abort();
    lines_ = LineTable(text, encoding);
  }

  /// One that was moved from is of an empty text.
  Builder(Builder&& other) noexcept { swap(other); }
  Builder& operator=(Builder other) noexcept {
    swap(other);
    return *this;
  }

  /// Byte offsets, in either order. One past the end of the text means the end.
  Token token(uint32_t start, uint32_t end) {
    const Extent extent = lines_.clamped(start, end);
    return add_token(extent.start, extent.end);
  }

  Token token_without_location() { return add_token(token_end_ - no_location, token_end_); }

  /// Both tokens are part of it. They may come in either order, and may be added later.
  Node node(Token first, Token last) {
    const auto [from, to] =
        std::minmax({static_cast<uint32_t>(first), static_cast<uint32_t>(last)});
    return to < largest_text ? add_node(to + 1, to + 1 - from) : node_without_location();
  }

  /// A node that has no token, such as a missing operand.
  Node empty_node(uint32_t offset) { return add_node(node_end_, ~std::min(offset, lines_.size())); }

  Node node_without_location() { return add_node(node_end_, 0); }

  /// It leaves the builder as one of an empty text.
  SpanTable finish() {
    tokens_.finish(excesses_);
    nodes_.finish(excesses_);
    SpanTable table;
    table.lines_ = std::move(lines_);
    table.tokens_ = tokens_.count();
    table.nodes_ = nodes_.count();
    const List<PairBlock>&tokens = tokens_.blocks(), &nodes = nodes_.blocks();
    if (tokens.size() + nodes.size() > 0) {
      table.blocks_.reset(new PairBlock[tokens.size() + nodes.size()]);
      std::copy(nodes.begin(), nodes.end(),
                std::copy(tokens.begin(), tokens.end(), table.blocks_.get()));
      table.excesses_.reset(new uint8_t[excesses_.size + PairBlock::padding]);
      std::copy_n(excesses_.bytes.begin(), excesses_.size + PairBlock::padding,
                  table.excesses_.get());
    }
    tokens_.clear();
    nodes_.clear();
    excesses_ = {};
    token_end_ = node_end_ = 0;
    return table;
  }

 private:
  void swap(Builder& other) noexcept {
    std::swap(lines_, other.lines_);
    std::swap(tokens_, other.tokens_);
    std::swap(nodes_, other.nodes_);
    std::swap(excesses_, other.excesses_);
    std::swap(token_end_, other.token_end_);
    std::swap(node_end_, other.node_end_);
  }

  Token add_token(uint32_t start, uint32_t end) {
    const Token token{tokens_.count()};
    tokens_.add(start - std::exchange(token_end_, end), end - start, excesses_);
    return token;
  }

  Node add_node(uint32_t end, uint32_t size) {
    const Node node{nodes_.count()};
    nodes_.add(end - std::exchange(node_end_, end), size, excesses_);
    return node;
  }

  LineTable lines_;
  PairWriter tokens_{/*sizes_advance=*/true};
  PairWriter nodes_{/*sizes_advance=*/false};
  Excesses excesses_;
  /// Of the last that was added: a token's in bytes, and a node's in tokens.
  uint32_t token_end_ = 0;
  uint32_t node_end_ = 0;
};

}  // namespace LOCBENCH_TARGET
}  // namespace locbench::standalone
