// Lengauer and Tarjan's algorithm (1979), in its simple form with path compression.
#include "harness/heap/dominators.hpp"

#include <numeric>
#include <utility>

namespace locbench {
namespace {

constexpr uint32_t none = UINT32_MAX;

/// A depth-first search. A rank is a node's place in it, and all below works on ranks.
struct Search {
  std::vector<uint32_t> rank;
  std::vector<uint32_t> node{0};
  std::vector<uint32_t> parent{0};

  explicit Search(const Graph& graph) : rank(graph.size(), none) {
    rank[0] = 0;
    std::vector<std::pair<uint32_t, uint32_t>> path{{0, graph.firsts[0]}};
    while (!path.empty()) {
      const auto [from, edge] = path.back();
      if (edge == graph.firsts[from + 1]) {
        path.pop_back();
        continue;
      }
      ++path.back().second;
      const uint32_t to = graph.targets[edge];
      if (rank[to] != none) continue;
      rank[to] = node.size();
      node.push_back(to);
      parent.push_back(rank[from]);
      path.emplace_back(to, graph.firsts[to]);
    }
  }
};

Graph reversed(const Graph& graph, const Search& search) {
  Graph back{std::vector<uint32_t>(search.node.size() + 1)};
  for (const uint32_t from : search.node) {
    for (const uint32_t to : graph.from(from)) ++back.firsts[search.rank[to]];
  }
  std::partial_sum(back.firsts.begin(), back.firsts.end(), back.firsts.begin());
  back.targets.resize(back.firsts.back());
  for (const uint32_t from : search.node) {
    for (const uint32_t to : graph.from(from)) {
      back.targets[--back.firsts[search.rank[to]]] = search.rank[from];
    }
  }
  return back;
}

class Forest {
 public:
  explicit Forest(size_t size) : semi(size), above(size, none), least_(size) {
    std::iota(semi.begin(), semi.end(), 0);
    least_ = semi;
  }

  /// Of the way up from `rank`, short of its tree's root, the one with the least semidominator.
  uint32_t least_above(uint32_t rank) {
    for (uint32_t at = rank; above[at] != none && above[above[at]] != none; at = above[at]) {
      way_.push_back(at);
    }
    for (; !way_.empty(); way_.pop_back()) {
      const uint32_t at = way_.back();
      if (semi[least_[above[at]]] < semi[least_[at]]) least_[at] = least_[above[at]];
      above[at] = above[above[at]];
    }
    return least_[rank];
  }

  std::vector<uint32_t> semi;
  std::vector<uint32_t> above;

 private:
  std::vector<uint32_t> least_;
  std::vector<uint32_t> way_;
};

std::vector<uint32_t> dominators_by_rank(const Graph& graph, const Search& search) {
  const Graph back = reversed(graph, search);
  const uint32_t size = back.size();
  Forest forest(size);
  std::vector<uint32_t> dominator(size);
  // For each rank, a linked list of those that it semidominates.
  std::vector<uint32_t> waiting(size, none);
  std::vector<uint32_t> next(size);
  for (uint32_t rank = size - 1; rank > 0; --rank) {
    uint32_t& semi = forest.semi[rank];
    for (const uint32_t from : back.from(rank)) {
      semi = std::min(semi, forest.semi[forest.least_above(from)]);
    }
    next[rank] = std::exchange(waiting[semi], rank);
    const uint32_t parent = forest.above[rank] = search.parent[rank];
    for (uint32_t one = std::exchange(waiting[parent], none); one != none; one = next[one]) {
      const uint32_t least = forest.least_above(one);
      dominator[one] = forest.semi[least] < forest.semi[one] ? least : parent;
    }
  }
  for (uint32_t rank = 1; rank < size; ++rank) {
    if (dominator[rank] != forest.semi[rank]) dominator[rank] = dominator[dominator[rank]];
  }
  return dominator;
}

}  // namespace

DominatorTree::DominatorTree(const Graph& graph)
    : owner(graph.size()), preorder(graph.size()), extent(graph.size(), 1) {
  Search search(graph);
  const std::vector<uint32_t> dominator = dominators_by_rank(graph, search);
  for (size_t rank = 0; rank < dominator.size(); ++rank) {
    owner[search.node[rank]] = search.node[dominator[rank]];
  }
  // In this order every owner comes before what it holds.
  std::vector<uint32_t>& order = search.node;
  for (uint32_t node = 0; node < graph.size(); ++node) {
    if (search.rank[node] == none) order.push_back(node);
  }
  for (size_t at = order.size() - 1; at > 0; --at) extent[owner[order[at]]] += extent[order[at]];
  std::vector<uint32_t> free_place(graph.size(), 1);
  for (const uint32_t node : std::span(order).subspan(1)) {
    const uint32_t place = free_place[owner[node]];
    free_place[owner[node]] += extent[node];
    free_place[node] = place + 1;
    preorder[place] = node;
  }
}

std::vector<uint64_t> DominatorTree::retained(std::vector<uint64_t> own) const {
  for (size_t at = preorder.size() - 1; at > 0; --at) own[owner[preorder[at]]] += own[preorder[at]];
  return own;
}

}  // namespace locbench
