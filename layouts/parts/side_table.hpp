// A sorted table for the few items that don't fit a layout's common case.
#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include "layouts/parts/line_search.hpp"

namespace locbench {

template <class Value>
class SideTable {
 public:
  struct Entry {
    uint32_t key;
    Value value;
  };

  /// Keys come in ascending order.
  void add(uint32_t key, Value value) { entries_.push_back({key, value}); }
  void shrink() { entries_.shrink_to_fit(); }
  size_t size() const { return entries_.size(); }

  /// The last entry whose key is at most `key`, if any.
  const Entry* floor(uint32_t key) const {
    return entries_.empty() || key < entries_.front().key ? nullptr : &search(key);
  }

  const Value* find(uint32_t key) const {
    const Entry* entry = floor(key);
    return entry != nullptr && entry->key == key ? &entry->value : nullptr;
  }

  /// The value of a key that was added.
  const Value& at(uint32_t key) const { return search(key).value; }
  Value& at(uint32_t key) { return entries_[&search(key) - entries_.data()].value; }

  auto owned() const { return std::tie(entries_); }

 private:
  const Entry& search(uint32_t key) const {
    return entries_[last_not_after<Entry>(entries_,
                                          [key](const Entry& entry) { return entry.key > key; })];
  }

  std::vector<Entry> entries_;
};

}  // namespace locbench
