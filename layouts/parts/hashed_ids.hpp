// A hash set of 32-bit ids whose values lie elsewhere. Open addressing, at most half full.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

namespace locbench {

class HashedIds {
 public:
  bool empty() const { return size_ == 0; }

  /// The id that `matches`, or else a new one from `make`. `hash_of` takes an id.
  uint32_t find_or_add(uint64_t hash, auto matches, auto make, auto hash_of) {
    if (2 * (size_ + 1) > slots_.size()) grow(hash_of);
    uint32_t& slot = probe(hash, matches);
    if (slot == vacant) {
      slot = make();
      ++size_;
    }
    return slot;
  }

  /// An id whose value no other has.
  void add(uint32_t id, auto hash_of) {
    find_or_add(hash_of(id), never, [id] { return id; }, hash_of);
  }

 private:
  static constexpr uint32_t vacant = std::numeric_limits<uint32_t>::max();

  static bool never(uint32_t /*id*/) { return false; }

  uint32_t& probe(uint64_t hash, auto matches) {
    const size_t mask = slots_.size() - 1;
    size_t at = (hash * 0x9E3779B97F4A7C15 >> 32) & mask;
    while (slots_[at] != vacant && !matches(slots_[at])) at = (at + 1) & mask;
    return slots_[at];
  }

  void grow(auto hash_of) {
    const size_t size = std::max<size_t>(16, 2 * slots_.size());
    for (const uint32_t id : std::exchange(slots_, std::vector(size, vacant))) {
      if (id != vacant) probe(hash_of(id), never) = id;
    }
  }

  std::vector<uint32_t> slots_;
  size_t size_ = 0;
};

}  // namespace locbench
