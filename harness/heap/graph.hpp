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

  /// By node: it is one of `starts`, or one leads to it by edges that `follows` accepts. That is
  /// asked once for each edge of such a node.
  std::vector<bool> reached_from(std::span<const uint32_t> starts, const auto& follows) const {
    std::vector<bool> reached(size());
    for (const uint32_t start : starts) reached[start] = true;
    // A sweep reads the arrays in order. Only a node that it has passed needs the stack.
    std::vector<uint32_t> pending;
    for (uint32_t sweep = 0; sweep < size(); ++sweep) {
      if (!reached[sweep]) continue;
      for (uint32_t node = sweep;; node = pending.back(), pending.pop_back()) {
        for (uint32_t edge = firsts[node], end = firsts[node + 1]; edge < end; ++edge) {
          const uint32_t target = targets[edge];
          if (!follows(edge) || reached[target]) continue;
          reached[target] = true;
          if (target < sweep) pending.push_back(target);
        }
        if (pending.empty()) break;
      }
    }
    return reached;
  }
  std::vector<bool> reached_from(const std::vector<uint32_t>& starts) const {
    return reached_from(starts, [](uint32_t /*edge*/) { return true; });
  }
};

/// By node. A count takes four bytes, but for the few of 4 GiB or more.
class ByteCounts {
 public:
  uint64_t operator[](uint32_t node) const {
    return small_[node] != UINT32_MAX ? small_[node] : large(node);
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
  [[gnu::noinline]] uint64_t large(uint32_t node) const { return large_.at(node); }

  std::vector<uint32_t> small_;
  std::unordered_map<uint32_t, uint64_t> large_;
  uint64_t sum_ = 0;
};

}  // namespace locbench
