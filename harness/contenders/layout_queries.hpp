// The timed query loops of a layout. Each returns its checksum.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "harness/contenders/query.hpp"
#include "layouts/walk.hpp"

namespace locbench {

/// Calls `use` with the item as a TokenId or a NodeId. Draws keep one kind for many queries, so the
/// branch is predicted.
auto with_id(const Query& query, uint32_t item, auto use) {
  return query.is_node ? use(NodeId{item}) : use(TokenId{item});
}

inline uint32_t hover_number(std::optional<NodeId> node) { return node ? raw(*node) + 1 : 0; }

template <class L>
struct LayoutQueries {
  using Queries = std::span<const Query>;

  const L& store;
  const HostFile<L>* hosts;

  [[gnu::flatten, gnu::noinline]] uint64_t ordered(Queries runs, uint32_t count) const {
    uint64_t sum = 0;
    for (const Query& run : runs) {
      const uint32_t length = std::min<uint32_t>(run.argument, count);
      count -= length;
      if (length == 0) break;
      sum += with_id(run, run.item, [&]<class Id>(Id first) {
        uint64_t part = 0;
        Walk<L> walk(store, hosts[run.file]);
        for (uint32_t i = 0; i < length; ++i) part += fold(walk.locate(Id{raw(first) + i}));
        return part;
      });
    }
    return sum;
  }

  template <bool Chained>
  [[gnu::flatten, gnu::noinline]] uint64_t lone(Queries queries) const {
    const uint32_t zero = Chained ? hidden_zero() : 0;
    uint64_t sum = 0;
    for (const Query& query : queries) {
      const uint32_t wait = sum & zero;
      const HostFile<L>& host = hosts[query.file + wait];
      sum += with_id(query, query.item + wait,
                     [&](auto id) { return fold(store.locate(host[id], id, host)); });
    }
    return sum;
  }

  [[gnu::flatten, gnu::noinline]] void resolve(Queries queries, auto* cursors) const {
    for (const Query& query : queries) *cursors++ = store.cursor(query.position, hosts[query.file]);
  }

  [[gnu::flatten, gnu::noinline]] uint64_t contains(Queries queries, const auto* cursors) const {
    uint64_t sum = 0;
    for (const Query& query : queries) {
      const HostFile<L>& host = hosts[query.file];
      sum += with_id(query, query.item,
                     [&](auto id) { return raw(store.side(host[id], id, host, *cursors)); });
      ++cursors;
    }
    return sum;
  }

  [[gnu::flatten, gnu::noinline]] uint64_t hover(Queries queries) const {
    uint64_t sum = 0;
    for (const Query& query : queries) {
      sum += hover_number(Walk<L>(store, hosts[query.file]).hover(query.position));
    }
    return sum;
  }

  [[gnu::flatten, gnu::noinline]] uint64_t child(Queries queries) const {
    uint64_t sum = 0;
    for (const Query& query : queries) {
      const HostFile<L>& host = hosts[query.file];
      const NodeId id{query.item};
      sum += fold(store.child(host[id], id, host, static_cast<ChildName>(query.argument)));
    }
    return sum;
  }
};

}  // namespace locbench
