#include "corpora/tape/normalise.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace locbench {
namespace {

using Tokens = std::span<const TokenRecord>;

/// In order and disjoint, with the synthetic ones last. Returns how many have a location.
size_t order_tokens(std::vector<TokenRecord>& tokens, TapeChanges& changes) {
  const auto place = [](const TokenRecord& token) {
    return std::tuple(token.synthetic, token.span.start, token.span.end);
  };
  Offset latest{};
  for (const TokenRecord& token : tokens) {
    if (token.synthetic) continue;
    changes.tokens_out_of_order += token.span.start < latest ? 1 : 0;
    latest = token.span.start;
  }
  std::ranges::stable_sort(tokens, {}, place);
  const auto repeats = std::ranges::unique(tokens, [](const auto& first, const auto& second) {
    return first.span == second.span && first.span.width() > 0;
  });
  changes.repeated_tokens += repeats.size();
  tokens.erase(repeats.begin(), repeats.end());
  tokens.shrink_to_fit();

  size_t located = 0;
  Offset end{};
  for (TokenRecord& token : tokens) {
    if (!token.synthetic) {
      ++located;
      changes.overlapping_tokens += token.span.start < end ? 1 : 0;
    }
    token.span = {std::max(token.span.start, end), std::max(token.span.end, end)};
    end = token.span.end;
  }
  return located;
}

Span span_of(TokenSpan held, Tokens tokens) {
  return {tokens[raw(held.first)].span.start, tokens[raw(held.last())].span.end};
}

/// The tokens that a span touches, or where it touches none, the place before the next.
TokenSpan snap(Span span, Tokens tokens, TapeChanges& changes) {
  const auto count_while = [&](auto holds) {
    return static_cast<TokenId>(std::ranges::partition_point(tokens, holds) - tokens.begin());
  };
  const TokenId first = count_while([&](const auto& one) { return one.span.end <= span.start; });
  if (span.width() == 0) return {first, first};
  const TokenSpan held{first,
                       count_while([&](const auto& one) { return one.span.start < span.end; })};
  changes.snapped_to_tokens += held.empty() || span_of(held, tokens) != span ? 1 : 0;
  return held;
}

TokenSpan clamped(TokenSpan held, TokenSpan room) {
  const TokenId first = std::clamp(held.first, room.first, room.end);
  return {first, std::clamp(held.end, first, room.end)};
}

class Tree {
 public:
  Tree(Draft& draft, Tokens tokens, TapeChanges& changes)
      : drafts_(draft.nodes), named_(draft.named), tokens_(tokens), changes_(changes) {
    list_from_the_root(find_root(draft.root_kind));
    records_.resize(drafts_.size());
    for (size_t place = order_.size(); place-- > 0;) widen(order_[place]);
    const TokenSpan all{TokenId{}, static_cast<TokenId>(tokens.size())};
    arrange(std::span(order_).first(1), all, {});
    for (const uint32_t node : order_) {
      arrange(children_of(node), records_[node].tokens, records_[node].span.start);
    }
  }

  /// In post-order.
  void move_into(SourceFile& file) {
    file.named = std::move(named_);
    file.nodes.resize(records_.size());
    std::vector<uint32_t> places(records_.size());
    places[order_[0]] = records_.size() - 1;
    for (const uint32_t node : order_) {
      NodeRecord& record = file.nodes[places[node]] = records_[node];
      const auto named =
          std::span(file.named).subspan(drafts_[node].first_named, drafts_[node].named);
      for (NamedChild& child : named) {
        child.tokens = clamped(child.tokens, record.tokens);
        child.span = child.present() ? span_of(child.tokens, tokens_) : Span{};
      }
      record.named = named;
      if (drafts_[node].type) file.type_nodes.push_back(NodeId{places[node]});
      uint32_t next = places[node] - record.descendants;
      for (const uint32_t child : children_of(node)) {
        places[child] = next + records_[child].descendants;
        next = places[child] + 1;
      }
    }
  }

 private:
  /// There is always one root, and it has a location.
  uint32_t find_root(uint16_t kind) {
    const auto is_root = [](const DraftNode& node) { return !node.parent; };
    const auto first = std::ranges::find_if(drafts_, is_root);
    if (std::ranges::count_if(drafts_, is_root) == 1 && first->span) return first - drafts_.begin();
    const auto root = static_cast<uint32_t>(drafts_.size());
    for (DraftNode& node : drafts_) node.parent = node.parent.value_or(root);
    const Span all =
        tokens_.empty() ? Span{} : Span{tokens_[0].span.start, tokens_.back().span.end};
    drafts_.push_back({.span = all, .kind = kind});
    ++changes_.added_roots;
    return root;
  }

  /// Parents come before their children, and no depth of tree reaches the stack.
  void list_from_the_root(uint32_t root) {
    ends_.assign(drafts_.size() + 1, 0);
    for (const DraftNode& node : drafts_) {
      if (node.parent) ++ends_[*node.parent + 1];
    }
    std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
    children_.resize(ends_.back());
    for (uint32_t node = 0; node < drafts_.size(); ++node) {
      if (const auto parent = drafts_[node].parent) children_[ends_[*parent]++] = node;
    }
    order_ = {root};
    for (size_t done = 0; done < order_.size(); ++done) {
      std::ranges::copy(children_of(order_[done]), std::back_inserter(order_));
    }
  }

  std::span<uint32_t> children_of(uint32_t node) {
    const uint32_t first = node == 0 ? 0 : ends_[node - 1];
    return std::span(children_).subspan(first, ends_[node] - first);
  }

  /// Its children are done.
  void widen(uint32_t node) {
    const DraftNode& draft = drafts_[node];
    NodeRecord& record = records_[node] = {.kind = draft.kind, .synthetic = !draft.span};
    if (draft.span) record.tokens = snap(*draft.span, tokens_, changes_);
    const TokenSpan own = record.tokens;
    const auto hold = [&](TokenSpan part) {
      if (part.empty()) return;
      changes_.outside_the_parent += draft.span && clamped(part, own) != part ? 1 : 0;
      const TokenSpan held = record.tokens.empty() ? part : record.tokens;
      record.tokens = {std::min(held.first, part.first), std::max(held.end, part.end)};
    };
    for (NamedChild& child : std::span(named_).subspan(draft.first_named, draft.named)) {
      hold(child.tokens = snap(child.span, tokens_, changes_));
    }
    for (const uint32_t child : children_of(node)) {
      hold(records_[child].tokens);
      record.descendants += records_[child].descendants + 1;
    }
  }

  /// Puts siblings in order, side by side in their parent's `room`, which begins at `start`.
  void arrange(std::span<uint32_t> siblings, const TokenSpan room, Offset start) {
    std::ranges::sort(siblings, {}, [&](uint32_t node) {
      const TokenSpan held = records_[node].tokens;
      return std::tuple(held.first, held.end, given(node).start, drafts_[node].id, node);
    });
    TokenSpan left = room;
    for (const uint32_t node : siblings) {
      NodeRecord& record = records_[node];
      const TokenSpan wanted = std::exchange(record.tokens, clamped(record.tokens, left));
      if (record.tokens.empty()) {
        start = std::max(start, edge(record.tokens.first, room, given(node).start));
        record.span = {start, start};
      } else {
        record.span = span_of(record.tokens, tokens_);
      }
      if (!record.synthetic) count_move(node, wanted, room);
      left.first = record.tokens.end;
      start = record.span.end;
    }
  }

  /// Where an empty node stands: at the token before its place or after it, within its parent.
  Offset edge(TokenId place, TokenSpan room, Offset wanted) const {
    if (room.empty()) return {};
    if (place == room.first) return tokens_[raw(place)].span.start;
    const Offset before = tokens_[raw(place) - 1].span.end;
    return place == room.end || wanted <= before ? before : tokens_[raw(place)].span.start;
  }

  void count_move(uint32_t node, TokenSpan wanted, TokenSpan room) {
    const NodeRecord& record = records_[node];
    if (!wanted.empty()) {
      changes_.overlapping_nodes += record.tokens != wanted ? 1 : 0;
    } else if (clamped(wanted, room) != wanted) {
      ++changes_.outside_the_parent;
    } else if (given(node).width() == 0 && record.span != given(node)) {
      ++changes_.snapped_to_tokens;
    }
  }

  Span given(uint32_t node) const { return drafts_[node].span.value_or(Span{}); }

  std::vector<DraftNode>& drafts_;
  std::vector<NamedChild>& named_;
  Tokens tokens_;
  TapeChanges& changes_;
  /// By parent, and where each parent's end.
  std::vector<uint32_t> children_;
  std::vector<uint32_t> ends_;
  std::vector<uint32_t> order_;
  std::vector<NodeRecord> records_;
};

void count_kept(const auto& items, TapeChanges& changes) {
  for (const auto& item : items) {
    changes.synthetic += item.synthetic ? 1 : 0;
    changes.zero_width += !item.synthetic && item.span.width() == 0 ? 1 : 0;
  }
}

}  // namespace

void add_tokens_at_boundaries(Draft& draft, TapeChanges& changes) {
  // An offset, and whether a span starts there.
  std::vector<std::pair<Offset, bool>> edges;
  const auto add = [&](Span span) {
    if (span.width() > 0) edges.insert(edges.end(), {{span.start, true}, {span.end, false}});
  };
  for (const DraftNode& node : draft.nodes) add(node.span.value_or(Span{}));
  for (const NamedChild& child : draft.named) add(child.span);
  std::ranges::sort(edges);
  for (size_t next = 1; next < edges.size(); ++next) {
    const auto [from, after_a_start] = edges[next - 1];
    const auto [to, before_a_start] = edges[next];
    if (from == to || (!after_a_start && before_a_start)) continue;
    draft.tokens.push_back({.span = {from, to}, .kind = draft.root_kind});
    ++changes.added_tokens;
  }
}

void normalise(Draft draft, SourceFile& file, TapeChanges& changes) {
  file.tokens = std::move(draft.tokens);
  const size_t located = order_tokens(file.tokens, changes);
  Tree(draft, Tokens(file.tokens).first(located), changes).move_into(file);
  for (const Span span : draft.type_spans) {
    TapeChanges counted_already;
    const TokenSpan held = snap(span, Tokens(file.tokens).first(located), counted_already);
    if (!held.empty()) file.type_tokens.push_back(held.first);
  }
  std::ranges::sort(file.type_nodes);
  std::ranges::sort(file.type_tokens);
  file.type_tokens.erase(std::ranges::unique(file.type_tokens).begin(), file.type_tokens.end());
  count_kept(file.tokens, changes);
  count_kept(file.nodes, changes);
}

}  // namespace locbench
