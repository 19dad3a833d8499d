// One 32-bit space of offsets for all files, as in Clang, rustc and Vox. 0 belongs to no file.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "layouts/parts/line_search.hpp"
#include "layouts/records.hpp"

namespace locbench {

/// `Table` is what a layout keeps per file. Its owner removes it before it dies.
template <class Table>
class OffsetSpace {
 public:
  /// Gives the file `size` offsets and one for its end, and returns the first.
  uint32_t add(const Table& table, size_t size) {
    if (size >= std::numeric_limits<uint32_t>::max() - next_) {
      throw LimitReached("the 32-bit space for all files is full");
    }
    bases_.push_back(next_);
    tables_.push_back(&table);
    next_ += size + 1;
    return bases_.back();
  }

  /// The offsets of a dropped file are not given out again, so a stale one finds no other file.
  void remove(uint32_t base) { tables_[search_line(bases_, base)] = nullptr; }

  /// By binary search.
  const Table& find(uint32_t offset) const { return *tables_[search_line(bases_, offset)]; }

  /// Tries the file that was found last before it searches.
  const Table& find_near_last(uint32_t offset) const {
    if (offset < bases_[last_] || (last_ + 1 < bases_.size() && offset >= bases_[last_ + 1])) {
      last_ = search_line(bases_, offset);
    }
    return *tables_[last_];
  }

 private:
  std::vector<uint32_t> bases_;
  std::vector<const Table*> tables_;
  uint32_t next_ = 1;
  mutable uint32_t last_ = 0;
};

}  // namespace locbench
