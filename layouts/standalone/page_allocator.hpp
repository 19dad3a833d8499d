// Gives out runs of numbered pages, and takes them back. It is a part of source_map.hpp.
//
// It takes the shortest free run that fits, and joins free runs that touch. So the pages in use
// stay near the start, however many runs come and go.
//
// Copyright (c) 2026 The locbench authors. SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "target.hpp"

namespace locbench::standalone {
inline namespace LOCBENCH_TARGET {

class PageAllocator {
 public:
  /// The page after the last that is in use.
  uint32_t end() const { return end_; }

  /// The first of `count` pages, unless they would reach past `limit`.
  std::optional<uint32_t> take(uint32_t count, uint32_t limit) {
    const auto fit = by_length_.lower_bound({count, 0});
    if (fit == by_length_.end()) {
      if (count > limit - end_) return std::nullopt;
      return std::exchange(end_, end_ + count);
    }
    const auto [length, first] = *fit;
    erase(first);
    if (length > count) insert(first + count, length - count);
    return first;
  }

  void give_back(uint32_t first, uint32_t count) {
    if (lengths_.count(first + count) != 0) count += erase(first + count);
    if (const auto after = lengths_.lower_bound(first); after != lengths_.begin()) {
      if (const auto [before, length] = *std::prev(after); before + length == first) {
        first = before;
        count += erase(before);
      }
    }
    if (first + count == end_) {
      end_ = first;
    } else {
      insert(first, count);
    }
  }

 private:
  void insert(uint32_t first, uint32_t length) {
    lengths_.emplace(first, length);
    by_length_.emplace(length, first);
  }

  /// Gives the run's length.
  uint32_t erase(uint32_t first) {
    const uint32_t length = lengths_.extract(first).mapped();
    by_length_.erase({length, first});
    return length;
  }

  /// The free runs before `end_`, by their first page, and as pairs of length and first page.
  std::map<uint32_t, uint32_t, std::less<>, Allocator<std::pair<const uint32_t, uint32_t>>>
      lengths_;
  std::set<std::pair<uint32_t, uint32_t>, std::less<>, Allocator<std::pair<uint32_t, uint32_t>>>
      by_length_;
  uint32_t end_ = 0;
};

}  // namespace LOCBENCH_TARGET
}  // namespace locbench::standalone
