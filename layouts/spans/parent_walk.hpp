// parent-walk: TypeScript's. Two offsets, and the file is at the top of the parent links.
//
//   item | pos 32 | end 32 | parent 64 | -> ... -> source file | uri | line starts, 32 bits each |
//
// The host has no parent links, so they are the layout's and are charged to it; a compiler that has
// them anyway pays for the offsets alone. As in TypeScript, a pass over the finished tree sets
// them, and a pass in order is handed its file, as the emitter is. Offsets, the search and the
// last-hit cache are those of pos-end-source, so `pos` leaves out the trivia that TypeScript's
// takes in. TypeScript finds a file's line starts at the first query, as LazyUnitLines does.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "layouts/contract.hpp"
#include "layouts/parts/unit_offsets.hpp"

namespace locbench {

template <class Lines>
struct BasicParentWalk : UnitContainment {
  static constexpr Shape shape{
      .embedded = {.pointers = 1, .words = 2, .names = "parent, pos, end"}};
  static constexpr About about{
      .name = "parent-walk",
      .summary = "Two offsets and a parent link, which is followed up to the file",
      .origin = "TypeScript",
      .needs = {.text = Lines::needs_text},
      .token = shape,
      .node = shape,
      .adoption = {.idea =
                       "each node holds two offsets and a parent link, and the root knows the file",
                   .tables = "a table of line starts for each file, 4 B a line, built on first use",
                   .change = "every token and node needs a link to its parent",
                   .plain = true,
                   .text_for_lines = true},
  };

  struct Linked {
    UnitSpan span;
    /// Set after the host has taken the item. Only the source file has none.
    mutable const Linked* parent = nullptr;
  };
  struct SourceFile : Linked, Lines {
    explicit SourceFile(const Source& source) : Linked{{0, UnitSpan::nowhere}}, Lines(source) {}
  };
  using Token = Linked;
  using Node = Linked;
  using File = std::unique_ptr<const SourceFile>;

  class Builder {
   public:
    explicit Builder(const Source& source)
        : file_(std::make_unique<SourceFile>(source)),
          tokens_(source),
          empties_(source),
          keeps_tokens_(source.keeps_tokens) {}

    Linked token(const TokenRecord& token) { return {tokens_.bounds(token.span)}; }

    Linked node(const NodeRecord& node, const auto& host) {
      if (node.tokens.empty()) return {empties_.at(node.span.start).bounds(node.span)};
      return {{host[node.tokens.first].span.start, host[node.tokens.last()].span.end}};
    }

    File finish(const auto& host) {
      link_nodes(host);
      if (keeps_tokens_) link_tokens(host);
      return std::move(file_);
    }

   private:
    void link_nodes(const auto& host) const {
      for (uint32_t ordinal = 0; ordinal < host.node_count(); ++ordinal) {
        const Linked& node = host[NodeId{ordinal}];
        node.parent = file_.get();
        for (const NodeId child : Children(host, NodeId{ordinal})) host[child].parent = &node;
      }
    }

    /// From the end of the file: enters each node that ends after the token starts, then climbs out
    /// of those that start after it.
    void link_tokens(const auto& host) const {
      const Linked* innermost = file_.get();
      uint32_t unentered = host.node_count();
      for (uint32_t ordinal = host.token_count(); ordinal-- != 0;) {
        const Linked& token = host[TokenId{ordinal}];
        if (!token.span.located()) continue;
        while (unentered != 0 && host[NodeId{unentered - 1}].span.end > token.span.start) {
          innermost = &host[NodeId{--unentered}];
        }
        while (innermost->span.start > token.span.start) innermost = innermost->parent;
        token.parent = innermost;
      }
    }

    File file_;
    UnitCounter tokens_;
    AnyOrder<UnitCounter> empties_;
    bool keeps_tokens_;
  };

  static Location locate(const Linked& item, auto /*id*/, const auto& /*host*/) {
    if (!item.span.located()) return {};
    const Linked* top = item.parent;
    while (top->parent != nullptr) top = top->parent;
    return static_cast<const SourceFile*>(top)->locate(item.span);
  }

  static uint32_t cursor(Position position, const auto& host) {
    return unit_cursor(host.file()->line_starts(), position);
  }

  class Walker {
   public:
    Walker(const BasicParentWalk& /*store*/, const auto& host)
        : uri_(host.file()->uri), starts_(host.file()->line_starts()) {}

    Location locate(const Linked& item, auto /*id*/, const auto& /*host*/) {
      if (!item.span.located()) return {};
      return {uri_, cache_.range(starts_, item.span)};
    }

   private:
    const Uri* uri_;
    std::span<const uint32_t> starts_;
    LastHit cache_;
  };
};

/// Finds the line starts with the file, and so needs no text.
struct ParentWalk : BasicParentWalk<UnitLines> {};

}  // namespace locbench
