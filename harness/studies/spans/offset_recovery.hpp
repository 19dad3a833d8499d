// How a compiler gets an item's bytes from a layout that has only lines and columns: it keeps the
// text, and builds a table of line starts for a file when it first needs one.
#pragma once

#include <memory>
#include <vector>

#include "harness/measure/subjects/subject.hpp"
#include "layouts/indexes/binary_search.hpp"

namespace locbench {

class OffsetRecovery {
 public:
  explicit OffsetRecovery(const Job& job) : job_(job), indexes_(job.files.size()) {}

  Span span(uint32_t file, Range range) {
    if (!indexes_[file]) [[unlikely]] {
      build(file);
    }
    const BinarySearch& index = *indexes_[file];
    return {index.offset(range.start), index.offset(range.end)};
  }

  [[gnu::noinline]] void build(uint32_t file) {
    indexes_[file] =
        std::make_unique<BinarySearch>(job_.files[file]->text.view(), job_.settings.encoding);
  }

  /// For a file whose text has changed.
  void forget(uint32_t file) { indexes_[file].reset(); }

 private:
  Job job_;
  std::vector<std::unique_ptr<BinarySearch>> indexes_;
};

/// What a compiler knows of a file without looking at its text again. A query for offsets carries
/// it as its `argument`.
struct TextFacts {
  /// The size of its byte-order mark. An offset before that means the first column.
  uint32_t first_column = 0;
  /// Some character takes more bytes than columns.
  bool wide = false;

  uint32_t packed() const { return first_column << 1 | uint32_t{wide}; }
  static TextFacts unpacked(uint32_t bits) { return {bits >> 1, (bits & 1) != 0}; }

  /// Whether a layout needs an OffsetRecovery for this file.
  bool must_recover(OffsetUnit given) const {
    return given == OffsetUnit::none || (given == OffsetUnit::columns && wide);
  }
};

}  // namespace locbench
