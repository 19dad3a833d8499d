// A heap's references, and a number of bytes for each of its objects, in as little memory as may
// be.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

namespace locbench {

/// The edges of node n are `targets[firsts[n]]` up to `targets[firsts[n + 1]]`. Node 0 is the root.
struct Graph {
  std::vector<uint32_t> firsts{0};
  std::vector<uint32_t> targets;

  uint32_t size() const { return firsts.size() - 1; }
  std::span<const uint32_t> from(uint32_t node) const {
    return std::span(targets).subspan(firsts[node], firsts[node + 1] - firsts[node]);
  }

  /// Marks `start`, and all that it leads to by the edges that `follows` accepts. It stops at nodes
  /// that are marked already.
  void mark_from(uint32_t start, std::vector<bool>& marked, const auto& follows) const {
    if (marked[start]) return;
    marked[start] = true;
    for (std::vector<uint32_t> pending{start}; !pending.empty();) {
      const uint32_t node = pending.back();
      pending.pop_back();
      for (uint32_t edge = firsts[node]; edge < firsts[node + 1]; ++edge) {
        if (!follows(edge) || marked[targets[edge]]) continue;
        marked[targets[edge]] = true;
        pending.push_back(targets[edge]);
      }
    }
  }
  void mark_from(uint32_t start, std::vector<bool>& marked) const {
    mark_from(start, marked, [](uint32_t /*edge*/) { return true; });
  }
};

/// By node. A count takes four bytes, but for the few of 4 GiB or more.
class ByteCounts {
 public:
  uint64_t operator[](uint32_t node) const {
    return small_[node] != UINT32_MAX ? small_[node] : large_.at(node);
  }
  uint64_t sum() const { return sum_; }
  void set(uint32_t node, uint64_t bytes) {
    sum_ += bytes - (*this)[node];
    small_[node] = bytes < UINT32_MAX ? bytes : UINT32_MAX;
    if (bytes >= UINT32_MAX) large_[node] = bytes;
  }
  void push_back(uint64_t bytes) {
    small_.push_back(0);
    set(small_.size() - 1, bytes);
  }
  size_t size() const { return small_.size(); }
  void reserve(size_t nodes) { small_.reserve(nodes); }
  void resize(size_t nodes) { small_.resize(nodes); }

 private:
  std::vector<uint32_t> small_;
  std::unordered_map<uint32_t, uint64_t> large_;
  uint64_t sum_ = 0;
};

}  // namespace locbench
