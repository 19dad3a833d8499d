// A sorted table for the few items that don't fit a layout's common case.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace locbench {

template <class Value, class Key = uint32_t>
class SideTable {
 public:
  /// Keys come in ascending order.
  void add(Key key, Value value) { entries_.push_back({key, value}); }
  void shrink() { entries_.shrink_to_fit(); }
  size_t size() const { return entries_.size(); }

  const Value* find(Key key) const {
    if (entries_.empty()) return nullptr;
    const auto entry = first_from(key);
    return entry != entries_.end() && entry->key == key ? &entry->value : nullptr;
  }

  /// The value of a key that was added.
  const Value& at(Key key) const { return first_from(key)->value; }

 private:
  struct Entry {
    Key key;
    [[no_unique_address]] Value value;
  };

  auto first_from(Key key) const {
    return std::partition_point(entries_.begin(), entries_.end(),
                                [key](const Entry& entry) { return entry.key < key; });
  }

  std::vector<Entry> entries_;
};

}  // namespace locbench
