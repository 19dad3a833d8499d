// One space of 32-bit offsets for all files, as in Clang, rustc and Vox. 0 belongs to no file.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "layouts/parts/line_search.hpp"
#include "layouts/records.hpp"

namespace locbench {

/// `Table` is what a layout keeps per file. Offsets have `Bits` bits.
///
/// A dropped file's offsets are given out again only once every file is dropped, so each reparse
/// uses up more of the space.
template <class Table, int Bits = 32>
class OffsetSpace {
 public:
  struct File {
    const Uri* uri;
    uint32_t base;  ///< The first of its offsets.
    Table table;

    auto owned() const { return std::tie(table); }
  };

  /// Gives a file `size` offsets and one for its end. Its owner removes it before it dies.
  std::unique_ptr<File> add(const Uri* uri, uint64_t size) {
    if (size + 1 >= (uint64_t{1} << Bits) - next_) {
      refuse_input("the " + std::to_string(Bits) + "-bit space for all files is full");
    }
    auto file = std::make_unique<File>(File{uri, next_, {}});
    bases_.push_back(next_);
    files_.push_back(file.get());
    next_ += size + 1;
    return file;
  }

  void remove(const File& file) {
    files_[search_line(bases_, file.base)] = nullptr;
    if (++removed_ > files_.size() / 2) close_gaps();
  }

  /// By binary search.
  const File& find(uint32_t offset) const { return *files_[search_line(bases_, offset)]; }

  /// Tries the file that was found last before it searches.
  const File& find_near_last(uint32_t offset) const {
    if (offset < bases_[last_] || (last_ + 1 < bases_.size() && offset >= bases_[last_ + 1])) {
      last_ = search_line(bases_, offset);
    }
    return *files_[last_];
  }

 private:
  void close_gaps() {
    size_t kept = 0;
    for (size_t index = 0; index < files_.size(); ++index) {
      if (files_[index] == nullptr) continue;
      bases_[kept] = bases_[index];
      files_[kept++] = files_[index];
    }
    bases_.resize(kept);
    files_.resize(kept);
    removed_ = last_ = 0;
    if (kept == 0) next_ = 1;
  }

  std::vector<uint32_t> bases_;
  std::vector<const File*> files_;  ///< Null where one was removed.
  uint32_t next_ = 1;
  uint32_t removed_ = 0;
  mutable uint32_t last_ = 0;
};

}  // namespace locbench
