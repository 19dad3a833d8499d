// An array shared by all files, in which a dropped file's slots are used again.
#pragma once

#include <cstdint>
#include <vector>

namespace locbench {

template <class Value>
class SlotTable {
 public:
  uint32_t add(Value value) {
    if (free_.empty()) {
      values_.push_back(value);
      return values_.size() - 1;
    }
    const uint32_t slot = free_.back();
    free_.pop_back();
    values_[slot] = value;
    return slot;
  }

  void remove(uint32_t slot) { free_.push_back(slot); }

  const Value& operator[](uint32_t slot) const { return values_[slot]; }

 private:
  std::vector<Value> values_;
  std::vector<uint32_t> free_;
};

}  // namespace locbench
