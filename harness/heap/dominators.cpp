// Lengauer and Tarjan's algorithm (1979), in its simple form with path compression. As Georgiadis,
// Tarjan and Werneck (2006) describe, arrays serve twice: it needs 20 bytes a node, and 4 for each
// edge that leads back. A rank is a node's place in a depth-first search.
#include "harness/heap/dominators.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace locbench {
namespace {

constexpr uint32_t none = UINT32_MAX;
using Numbers = std::vector<uint32_t>;

class Search {
 public:
  explicit Search(const Graph& graph) : rank(graph.size(), none) {
    rank_nodes(graph);
    list_edges_back(graph);
  }

  /// By rank. It can be called once.
  Numbers dominators() {
    // Until a rank is done, this starts the list of those that it semidominates. From then until
    // that list is taken, it is its own link in another.
    Numbers dominator(semi_.size(), none);
    uint32_t end = sources_.size();
    for (uint32_t own = semi_.size(); own-- > 0;) {
      for (uint32_t one = dominator[own]; one != none;) {
        const uint32_t least = least_above(one, own);
        one = std::exchange(dominator[one], semi_[least] < own ? least : own);
      }
      const uint32_t first = std::exchange(least_[own], own);
      for (uint32_t at = first; at < end && semi_[own] > 0; ++at)
        semi_[own] = std::min(semi_[own], semi_[least_above(sources_[at], own)]);
      end = first;
      dominator[own] =
          semi_[own] == above_[own] ? semi_[own] : std::exchange(dominator[semi_[own]], own);
    }
    for (uint32_t own = 1; own < semi_.size(); ++own) {
      if (dominator[own] != semi_[own]) dominator[own] = dominator[dominator[own]];
    }
    for (Numbers* numbers : {&above_, &semi_, &least_, &sources_}) *numbers = Numbers();
    return dominator;
  }

  /// By node, or `none`.
  Numbers rank;

 private:
  void rank_nodes(const Graph& graph) {
    std::vector<std::pair<uint32_t, uint32_t>> path;
    const auto enter = [&](uint32_t node, uint32_t parent) {
      rank[node] = above_.size();
      above_.push_back(parent);
      semi_.push_back(parent);
      least_.push_back(0);
      path.emplace_back(node, graph.firsts[node]);
    };
    for (Numbers* numbers : {&above_, &semi_, &least_}) numbers->reserve(graph.size());
    enter(0, 0);
    while (!path.empty()) {
      auto& [node, edge] = path.back();
      const uint32_t from = rank[node];
      const uint32_t end = graph.firsts[node + 1];
      for (uint32_t to = 0; edge < end && (to = rank[graph.targets[edge]]) != none; ++edge) {
        if (to < from) ++least_[to];
        if (to > from) semi_[to] = std::min(semi_[to], from);
      }
      edge < end ? enter(graph.targets[edge++], from) : path.pop_back();
    }
  }

  void list_edges_back(const Graph& graph) {
    std::partial_sum(least_.begin(), least_.end(), least_.begin());
    sources_.resize(least_.back());
    for (uint32_t node = 0; node < graph.size(); ++node) {
      if (rank[node] == none) continue;
      for (const uint32_t target : graph.from(node)) {
        if (rank[target] < rank[node]) sources_[--least_[rank[target]]] = rank[node];
      }
    }
  }

  /// Of the way up from `start` to the last rank above `bound`: the one with the least
  /// semidominator.
  uint32_t least_above(uint32_t start, uint32_t bound) {
    for (uint32_t at = start; above_[at] > bound; at = above_[at]) way_.push_back(at);
    for (; !way_.empty(); way_.pop_back()) {
      const uint32_t at = way_.back();
      if (semi_[least_[above_[at]]] < semi_[least_[at]]) least_[at] = least_[above_[at]];
      above_[at] = above_[above_[at]];
    }
    return least_[start];
  }

  // By rank.
  Numbers above_;
  Numbers semi_;
  /// Until a rank is done: where its edges start in `sources_`.
  Numbers least_;
  /// Of the edges that lead to a lower rank.
  Numbers sources_;
  Numbers way_;
};

}  // namespace

DominatorTree::DominatorTree(const Graph& graph) {
  Search search(graph);
  // Each becomes its rank's place in the preorder. An owner's rank is below those that it holds.
  Numbers places = search.dominators();
  Numbers extents(places.size(), 1);
  for (size_t rank = places.size() - 1; rank > 0; --rank) extents[places[rank]] += extents[rank];
  Numbers free_places(places.size(), 1);
  for (size_t rank = 1; rank < places.size(); ++rank) {
    places[rank] =
        std::exchange(free_places[places[rank]], free_places[places[rank]] + extents[rank]);
    free_places[rank] = places[rank] + 1;
  }
  preorder = std::move(free_places);
  preorder.resize(graph.size());
  extent = std::move(search.rank);
  for (uint32_t node = 0, unreached = places.size(); node < graph.size(); ++node) {
    const uint32_t rank = extent[node];
    preorder[rank != none ? places[rank] : unreached++] = node;
    extent[node] = rank != none ? extents[rank] : 1;
  }
  extent[0] = graph.size();
}

void DominatorTree::find_owners(const ByteCounts& own) {
  owner.resize(preorder.size());
  retained.resize(preorder.size());
  uint32_t inmost = 0;
  walk(
      own, [&](uint32_t node) { owner[node] = std::exchange(inmost, node); },
      [&](uint32_t node, size_t /*depth*/, uint64_t bytes) {
        retained.set(node, bytes);
        inmost = owner[node];
      });
}

}  // namespace locbench
