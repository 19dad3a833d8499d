// One file of `succinct`, in one allocation of exactly its size.
//
//   | token heads | node heads | bodies | synthetic tokens, a bit each | empty nodes |
//
// The last two parts are there only in a file that has such items.
#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "layouts/parts/line_search.hpp"
#include "layouts/spans/succinct_nodes.hpp"
#include "layouts/spans/succinct_tokens.hpp"

namespace locbench::succinct {

/// A node without tokens may stand between two boundaries, so it keeps a position of its own.
struct EmptyNode {
  NodeId id;
  Position position;
};

class File {
 public:
  TokenBlock token_block(size_t block) const { return open<TokenBlock>(0, block); }

  /// Token t starts at boundary 2 t and ends at 2 t + 1.
  [[gnu::always_inline]] Position boundary(size_t index) const {
    return token_block(index / TokenBlock::size)[index % TokenBlock::size];
  }

  /// How many boundaries are not after a position. Those that fill the last block count too.
  size_t boundaries_up_to(Position position) const {
    const uint32_t blocks = node_heads_ / sizeof(TokenBlock::Head);
    const auto after = [wanted = order_of(position)](Position at) { return order_of(at) > wanted; };
    const auto begins_after = [&](uint32_t block) {
      const auto head = load<TokenBlock::Head>(bytes_.get(), block);
      return after({head.line, head.column});
    };
    if (blocks == 0 || begins_after(0)) return 0;
    const size_t found = last_index_not_after(0, blocks, begins_after);
    const TokenBlock block = token_block(found);
    return found * TokenBlock::size + 1 +
           last_index_not_after(0, TokenBlock::size, [&](uint32_t i) { return after(block[i]); });
  }

  bool synthetic(TokenId id) const {
    return raw(id) / 8 < empty_nodes_ - synthetic_ &&
           load_bits(bytes_.get() + synthetic_, raw(id), 1) != 0;
  }

  /// Empty for an empty node and for a synthetic one.
  [[gnu::always_inline]] TokenSpan tokens_of(NodeId id) const {
    return open<NodeBlock>(node_heads_, raw(id) / NodeBlock::size)[raw(id) % NodeBlock::size];
  }

  /// Of a node without tokens. A synthetic one has none.
  std::optional<Position> position_of(NodeId id) const {
    const uint32_t count = (end_ - empty_nodes_) / sizeof(EmptyNode);
    if (count == 0) return std::nullopt;
    const auto at = [&](uint32_t i) { return load<EmptyNode>(bytes_.get() + empty_nodes_, i); };
    const EmptyNode found =
        at(last_index_not_after(0, count, [&](uint32_t i) { return at(i).id > id; }));
    return found.id == id ? std::optional(found.position) : std::nullopt;
  }

  auto owned() const { return std::tie(bytes_); }

 private:
  friend class FileWriter;

  template <class Block>
  Block open(uint32_t heads, size_t block) const {
    const auto head = load<typename Block::Head>(bytes_.get() + heads, block);
    return {head, bytes_.get() + bodies_ + head.body};
  }

  PackedBytes bytes_;
  /// Where each part begins.
  uint32_t node_heads_ = 0;
  uint32_t bodies_ = 0;
  uint32_t synthetic_ = 0;
  uint32_t empty_nodes_ = 0;
  uint32_t end_ = 0;
};

/// Gathers entries, and writes a block whenever it has enough.
template <class Block>
class BlockWriter {
 public:
  using Entry = typename Block::Entry;

  size_t count() const { return count_; }
  /// The entry that was added last, or one of zeros.
  Entry last() const { return entries_[(count_ - 1) % Block::size]; }

  void add(Entry entry, ByteWriter& bodies) {
    entries_[count_++ % Block::size] = entry;
    if (count_ % Block::size == 0) [[unlikely]] {
      write(bodies);
    }
  }

  /// Fills the last block with copies of the last entry, and returns the heads.
  const ByteWriter& finish(ByteWriter& bodies) {
    while (count_ % Block::size != 0) add(last(), bodies);
    return heads_;
  }

 private:
  [[gnu::noinline]] void write(ByteWriter& bodies) { heads_.add(Block::write(entries_, bodies)); }

  typename Block::Entries entries_{};
  size_t count_ = 0;
  ByteWriter heads_;
};

class FileWriter {
 public:
  void token(Range range) {
    boundaries_.add(range.start, bodies_);
    boundaries_.add(range.end, bodies_);
  }

  void synthetic_token() {
    const size_t id = boundaries_.count() / 2;
    if (id / 8 >= synthetic_.size()) synthetic_.resize(id / 8 + 1);
    synthetic_[id / 8] |= 1U << id % 8;
    token({boundaries_.last(), boundaries_.last()});
  }

  void node(TokenSpan tokens) { nodes_.add(tokens, bodies_); }

  void synthetic_node() { node({nodes_.last().end, nodes_.last().end}); }

  void empty_node(Position position) {
    empty_nodes_.add(EmptyNode{NodeId(nodes_.count()), position});
    synthetic_node();
  }

  File finish() {
    const ByteWriter& token_heads = boundaries_.finish(bodies_);
    const ByteWriter& node_heads = nodes_.finish(bodies_);
    ByteWriter all;
    all.reserve(size_t{token_heads.size()} + node_heads.size() + bodies_.size() +
                synthetic_.size() + empty_nodes_.size());
    File file;
    all.add_all(token_heads);
    file.node_heads_ = all.add_all(node_heads);
    file.bodies_ = all.add_all(bodies_);
    file.synthetic_ = all.size();
    for (const uint8_t bits : synthetic_) all.add(bits);
    file.empty_nodes_ = all.add_all(empty_nodes_);
    file.end_ = all.size();
    file.bytes_ = std::move(all).finish();
    return file;
  }

 private:
  BlockWriter<TokenBlock> boundaries_;
  BlockWriter<NodeBlock> nodes_;
  ByteWriter bodies_;
  std::vector<uint8_t> synthetic_;
  ByteWriter empty_nodes_;
};

}  // namespace locbench::succinct
