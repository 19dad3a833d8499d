// relative-widths: Roslyn's green tree, rowan and tree-sitter. No item knows where it is, so an
// edit moves nothing that comes after it.
//
//   item | full width 16 | leading 14 | many children 1 | located 1 |     or in a side table
//
// A full width runs from the end of the sibling before, and `leading` is the part of it before the
// item starts. A position is summed on the way down from the root, or carried along in a pass. As
// in Roslyn, a long list of children also notes offsets within itself: here one for every 16.
//
// Where it differs: the host doesn't link nodes to tokens, so the tokens are one more long list,
// and a node's own tokens count as leading its next child. It links children from the last, so
// finding one sums all that are not noted. Small widths share a word, as in tree-sitter's leaves.
// Equal subtrees are not shared, and no red tree remembers positions between queries. An
// edit changes the widths on the path to its token in place, where Roslyn copies that path. Roslyn
// builds a text's line table at the first query, so the layout is measured with LazyLastHit.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "layouts/contract.hpp"
#include "layouts/indexes/last_hit.hpp"
#include "layouts/indexes/lazy_last_hit.hpp"
#include "layouts/line_index.hpp"
#include "layouts/parts/expected_tokens.hpp"
#include "layouts/parts/indexed_summary.hpp"
#include "layouts/parts/post_order.hpp"
#include "layouts/parts/side_table.hpp"

namespace locbench {

/// The widths of one file's tokens, or of its nodes.
class WidthTable {
 public:
  struct Packed {
    uint16_t full = 0;
    uint16_t leading : 14 = 0;
    uint16_t many_children : 1 = 0;
    uint16_t located : 1 = 0;
  };
  static_assert(sizeof(Packed) == 4);

  /// For an item whose full width starts at `origin`. Ordinals ascend.
  Packed pack(uint32_t ordinal, uint32_t origin, Span span, bool located) {
    const uint32_t full = raw(span.end) - origin;
    const uint32_t leading = raw(span.start) - origin;
    if (full < large && leading >> 14 == 0) [[likely]] {
      return {static_cast<uint16_t>(full), static_cast<uint16_t>(leading), false, located};
    }
    large_.add(ordinal, {full, leading});
    return {large, 0, false, located};
  }

  void shrink() { large_.shrink(); }

  /// False if the item no longer fits the form that it has.
  bool grow(Packed& item, auto id, uint32_t full, uint32_t leading) {
    if (item.full == large) {
      large_.at(raw(id)).full += full;
      large_.at(raw(id)).leading += leading;
      return true;
    }
    if (full >= uint32_t{large} - item.full || (item.leading + leading) >> 14 != 0) return false;
    item.full += full;
    item.leading += leading;
    return true;
  }

  uint32_t full(Packed item, auto id) const {
    return item.full != large ? item.full : large_.at(raw(id)).full;
  }

  Span span(Packed item, auto id, uint32_t origin) const {
    const auto [full, leading] =
        item.full != large ? Widths{item.full, item.leading} : large_.at(raw(id));
    return {Offset{origin + leading}, Offset{origin + full}};
  }

  auto owned() const { return std::tie(large_); }

 private:
  static constexpr uint16_t large = UINT16_MAX;

  struct Widths {
    uint32_t full;
    uint32_t leading;
  };

  SideTable<Widths> large_;
};

template <LineIndex Index = LastHitIndex>
class RelativeWidths {
  static constexpr IndexedSummary summary{"Widths only, summed on the way down from the root",
                                          Index::about};
  static constexpr Shape shape{.embedded = {.words = 1, .names = "full and leading width"}};
  static constexpr uint32_t stride = 16;

  /// Where a child ends, counted from the start of its parent's full width.
  struct Note {
    NodeId parent;
    NodeId child;
    uint32_t end;
  };

 public:
  static constexpr About about{
      .name = "relative-widths",
      .summary = summary.view(),
      .origin = "Roslyn, rowan, tree-sitter",
      .needs = {.text = Index::about.needs.text, .file = true, .ordinal = true, .tree = true},
      .token = shape,
      .node = shape,
      .adoption = {.idea = "each node holds only its width, and a position is summed on the way "
                           "down from the root",
                   .tables = "a table of line starts for each file, 4 B a line, built on first "
                             "use; an offset for every 16 tokens, and for every 16 children of a "
                             "long list; the widths that don't fit, 12 B each",
                   .text_for_lines = true,
                   .table_weights = {4, 0.25, 0}},
  };

  using Token = WidthTable::Packed;
  using Node = WidthTable::Packed;

  struct Table {
    Index lines;
    WidthTable tokens;
    WidthTable nodes;
    std::vector<uint32_t> token_origins;  ///< Of every 16th.
    std::vector<Note> notes;              ///< Ascending. A parent's last is of its last child.

    auto owned() const { return std::tie(lines, tokens, nodes, token_origins, notes); }
  };
  using File = std::unique_ptr<Table>;

  class Builder {
   public:
    explicit Builder(const Source& source)
        : table_(std::make_unique<Table>(Table{.lines = Index(source.text, source.encoding)})),
          keeps_tokens_(source.keeps_tokens) {
      if (keeps_tokens_) table_->token_origins.reserve(expected_tokens(source) / stride);
    }

    Token token(const TokenRecord& token) { return add(token.span, true); }
    Token synthetic(const TokenRecord& /*token*/) { return add(point(token_end_), false); }

    Node node(const NodeRecord& node, const auto& host) { return add(node, node.span, host); }
    Node synthetic(const NodeRecord& node, const auto& host) {
      return add(node, point(node_end_), host);
    }

    File finish(const auto& host) {
      if (host.node_count() > 0 && host.fixed(host.root()).descendants != raw(host.root()))
        refuse_node_order();
      table_->tokens.shrink();
      table_->nodes.shrink();
      table_->token_origins.shrink_to_fit();
      table_->notes.shrink_to_fit();
      return std::move(table_);
    }

   private:
    static Span point(uint32_t offset) { return {Offset{offset}, Offset{offset}}; }

    Token add(Span span, bool located) {
      if (!keeps_tokens_) return {};
      if (tokens_ % stride == 0) table_->token_origins.push_back(token_end_);
      return table_->tokens.pack(tokens_++, std::exchange(token_end_, raw(span.end)), span,
                                 located);
    }

    Node add(const NodeRecord& node, Span span, const auto& host) {
      uint32_t count = 0;
      uint32_t width = 0;
      uint64_t descendants = 0;
      for (const NodeId child : Children(host, node)) {
        ++count;
        width += table_->nodes.full(host[child], child);
        descendants += host.fixed(child).descendants + 1;
      }
      if (descendants != node.descendants) [[unlikely]] {
        refuse_node_order();
      }
      const uint32_t origin = std::exchange(node_end_, raw(span.end)) - width;
      Node packed = table_->nodes.pack(host.node_count(), origin, span, !node.synthetic);
      packed.many_children = count > stride;
      if (packed.many_children) note_children(node, width, host);
      return packed;
    }

    void note_children(const NodeRecord& node, uint32_t end, const auto& host) {
      std::vector<Note>& notes = table_->notes;
      const auto first = std::ssize(notes);
      uint32_t count = 0;
      for (const NodeId child : Children(host, node)) {
        if (count++ % stride == 0) notes.push_back({NodeId{host.node_count()}, child, end});
        end -= table_->nodes.full(host[child], child);
      }
      std::reverse(notes.begin() + first, notes.end());
    }

    File table_;
    bool keeps_tokens_;
    uint32_t tokens_ = 0;
    uint32_t token_end_ = 0;
    uint32_t node_end_ = 0;
  };

  static Location locate(WidthTable::Packed item, auto id, const auto& host) {
    return is_located(item, id, host) ? location(span(id, origin_of(id, host), host), host)
                                      : Location{};
  }

  static std::optional<Span> offsets(WidthTable::Packed item, auto id, const auto& host) {
    if (!is_located(item, id, host)) return {};
    return span(id, origin_of(id, host), host);
  }

  /// Keeps every subtree that doesn't hold the token.
  static bool edit(auto& parse, const Source& source, const TokenEdit& edit) {
    if (!parse.host().nodes_in_order()) return false;
    Table& table = *parse.file();
    table.lines = Index(source.text, source.encoding);
    return grow_nodes(parse, edit) && (!source.keeps_tokens || grow_token(parse, edit));
  }

  static Offset cursor(Position position, const auto& host) {
    return host.file()->lines.offset(position);
  }

  static Side side(WidthTable::Packed item, auto id, const auto& host, Offset cursor) {
    if (!is_located(item, id, host)) return Side::ahead;
    const auto [start, end] = span(id, origin_of(id, host), host);
    return side_of(start, end, cursor);
  }

  class Walker {
   public:
    Walker(const RelativeWidths& /*store*/, const auto& /*host*/) {}

    Location locate(WidthTable::Packed item, auto id, const auto& host) {
      if (!host.has(id)) return {};
      const Span found = span(id, started_ ? end_ - below(id, host) : origin_of(id, host), host);
      started_ = true;
      end_ = raw(found.end);
      return item.located ? location(found, host) : Location{};
    }

    static std::optional<NodeId> hover(Offset cursor, const auto& host) {
      const auto ends_after = [cursor](NodeId /*child*/, uint32_t end) {
        return end > raw(cursor);
      };
      std::optional<NodeId> innermost;
      for (Placed node{host.root(), 0}; host[node.id].located;) {
        const auto [start, end] = span(node.id, node.origin, host);
        if (side_of(start, end, cursor) != Side::around) break;
        innermost = node.id;
        if (host.fixed(node.id).descendants == 0) break;
        node = first_child_that(ends_after, node, host);
      }
      return innermost;
    }

   private:
    /// How much of an item's full width the pass has been through already.
    static uint32_t below(TokenId /*id*/, const auto& /*host*/) { return 0; }
    static uint32_t below(NodeId id, const auto& host) {
      if (!host[id].many_children) return children_width(id, host);
      return first_note_that([](NodeId, uint32_t) { return false; }, {id, 0}, host).end;
    }

    bool started_ = false;
    uint32_t end_ = 0;  ///< Of the item before.
  };

 private:
  /// A node, and the offset at which its full width starts.
  struct Placed {
    NodeId id;
    uint32_t origin;
  };

  static bool is_located(WidthTable::Packed item, auto id, const auto& host) {
    return item.located && host.has(id);
  }

  static bool grow_token(auto& parse, const TokenEdit& edit) {
    Table& table = *parse.file();
    for (size_t i = raw(edit.token) / stride + 1; i < table.token_origins.size(); ++i) {
      table.token_origins[i] += edit.growth;
    }
    return table.tokens.grow(parse[edit.token], edit.token, edit.growth, 0);
  }

  /// Widens the nodes whose full width holds the token's last byte, from the root down.
  static bool grow_nodes(auto& parse, const TokenEdit& edit) {
    Table& table = *parse.file();
    const auto& host = parse.host();
    const auto holds = [&](NodeId /*child*/, uint32_t end) { return end >= raw(edit.end); };
    for (Placed node{host.root(), 0};;) {
      const auto [start, end] = span(node.id, node.origin, host);
      if (end < edit.end) return true;
      const bool leaf = host.fixed(node.id).descendants == 0;
      const Placed child = leaf ? node : first_child_that(holds, node, host);
      for (auto note = std::ranges::lower_bound(table.notes, node.id, {}, &Note::parent);
           note != table.notes.end() && note->parent == node.id; ++note) {
        if (holds(note->child, node.origin + note->end)) note->end += edit.growth;
      }
      const uint32_t leading = start >= edit.end ? edit.growth : 0;
      if (!table.nodes.grow(parse[node.id], node.id, edit.growth, leading)) return false;
      if (leaf) return true;
      node = child;
    }
  }

  static Location location(Span span, const auto& host) {
    return {host.uri(), host.file()->lines.range(span)};
  }

  static Span span(TokenId id, uint32_t origin, const auto& host) {
    return host.file()->tokens.span(host[id], id, origin);
  }

  static Span span(NodeId id, uint32_t origin, const auto& host) {
    return host.file()->nodes.span(host[id], id, origin);
  }

  static uint32_t origin_of(TokenId id, const auto& host) {
    const Table& table = *host.file();
    uint32_t origin = table.token_origins[raw(id) / stride];
    for (uint32_t before = raw(id) - raw(id) % stride; before < raw(id); ++before) {
      origin += table.tokens.full(host[TokenId{before}], TokenId{before});
    }
    return origin;
  }

  static uint32_t origin_of(NodeId id, const auto& host) {
    const auto reaches = [id](NodeId child, uint32_t /*end*/) { return child >= id; };
    Placed node{host.root(), 0};
    while (node.id != id) node = first_child_that(reaches, node, host);
    return node.origin;
  }

  static uint32_t children_width(NodeId parent, const auto& host) {
    uint32_t width = 0;
    for (const NodeId child : Children(host, parent)) {
      width += host.file()->nodes.full(host[child], child);
    }
    return width;
  }

  /// The first of a parent's notes that passes a test of child and end, or else its last.
  static const Note& first_note_that(auto passes, Placed parent, const auto& host) {
    const NodeId last{raw(parent.id) - 1};
    return *std::ranges::partition_point(host.file()->notes, [&](const Note& note) {
      if (note.parent != parent.id) return note.parent < parent.id;
      return note.child != last && !passes(note.child, parent.origin + note.end);
    });
  }

  /// The same among its children. Those after one that passes do too.
  static Placed first_child_that(auto passes, Placed parent, const auto& host) {
    const Note from = host[parent.id].many_children ? first_note_that(passes, parent, host)
                                                    : Note{parent.id, NodeId{raw(parent.id) - 1},
                                                           children_width(parent.id, host)};
    const uint32_t subtree_start = raw(parent.id) - host.fixed(parent.id).descendants;
    uint32_t origin = parent.origin + from.end;
    for (NodeId child = from.child;;) {
      origin -= host.file()->nodes.full(host[child], child);
      const uint32_t first = raw(child) - host.fixed(child).descendants;
      if (first == subtree_start || !passes(NodeId{first - 1}, origin)) return {child, origin};
      child = NodeId{first - 1};
    }
  }
};

}  // namespace locbench
