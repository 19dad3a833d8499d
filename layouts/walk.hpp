// Ordered conversion and hover: through the layout's Walker where it has one, else by default.
#pragma once

#include <optional>
#include <utility>

#include "layouts/contract.hpp"

namespace locbench {

template <class L>
using CursorOf =
    decltype(std::declval<const L&>().cursor(Position{}, std::declval<const HostFile<L>&>()));

/// The innermost node around a cursor, found from the root down. Children are tried from the last,
/// and the first that lies behind the cursor ends the search.
template <Layout L>
std::optional<NodeId> descend(const L& store, const HostFile<L>& host, const CursorOf<L>& cursor) {
  NodeId innermost = host.root();
  if (store.side(host[innermost], innermost, host, cursor) != Side::around) return std::nullopt;
  for (Children children(host, innermost); children != children.end();) {
    const NodeId child = *children;
    const Side side = store.side(host[child], child, host, cursor);
    if (side == Side::behind) break;
    if (side == Side::ahead) {
      ++children;
    } else {
      innermost = child;
      children = Children(host, innermost);
    }
  }
  return innermost;
}

/// The same for nodes in any order, by asking every node. Of equal ranges it gives the first.
template <Layout L>
[[gnu::noinline, gnu::cold]] std::optional<NodeId> search_all_nodes(const L& store,
                                                                    const HostFile<L>& host,
                                                                    Position position) {
  const auto cursor = store.cursor(position, host);
  std::optional<NodeId> innermost;
  Range least;
  for (uint32_t ordinal = 0; ordinal < host.node_count(); ++ordinal) {
    const NodeId id{ordinal};
    if (store.side(host[id], id, host, cursor) != Side::around) continue;
    const Range range = store.locate(host[id], id, host).range;
    if (!innermost || range.start > least.start ||
        (range.start == least.start && range.end < least.end)) {
      innermost = id;
      least = range;
    }
  }
  return innermost;
}

/// One pass over one file's tokens, or its nodes, or one hover.
template <class L>
class Walk {
 public:
  Walk(const L& store, const HostFile<L>& host)
      : store_(store), host_(host), walker_(start(store, host)) {}

  /// The first ordinal may be any. Each later one is the next of the same kind.
  template <class Id>
  Location locate(Id id) {
    if (!host_.has(id)) [[unlikely]] {
      return {};
    }
    if constexpr (requires { walker_.locate(host_[id], id, host_); }) {
      return walker_.locate(host_[id], id, host_);
    } else {
      return store_.locate(host_[id], id, host_);
    }
  }

  std::optional<NodeId> hover(Position position) {
    if (!host_.nodes_in_order()) [[unlikely]] {
      return search_all_nodes(store_, host_, position);
    }
    const auto cursor = store_.cursor(position, host_);
    if constexpr (requires { walker_.hover(cursor, host_); }) {
      return walker_.hover(cursor, host_);
    } else {
      return descend(store_, host_, cursor);
    }
  }

 private:
  static auto start(const L& store, const HostFile<L>& host) {
    if constexpr (requires { typename L::Walker; }) {
      return typename L::Walker{store, host};
    } else {
      return Nothing{};
    }
  }

  const L& store_;
  const HostFile<L>& host_;
  [[no_unique_address]] decltype(start(store_, host_)) walker_;
};

}  // namespace locbench
