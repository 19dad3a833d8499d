// Where HotSpot puts an object's fields, as it has since JDK 15.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "harness/results/intervals.hpp"

namespace locbench::jvm {

/// The JVM's settings that decide sizes, in bytes.
struct Mode {
  int64_t header = 12;
  int64_t reference = 4;
  int64_t alignment = 8;
  /// Where an `int[]` has its first element.
  int64_t array_header = 16;

  int64_t array_bytes(int64_t length, int64_t each) const {
    return rounded_up(rounded_up(array_header, each) + length * each, alignment);
  }
};

/// A class starts from a copy of its base's, since it fills the holes there too.
class ObjectLayout {
 public:
  struct Field {
    int64_t bytes = 0;
    bool is_reference = false;
    int64_t offset = 0;
  };

  explicit ObjectLayout(const Mode& mode) : end_(mode.header), alignment_(mode.alignment) {}

  /// Adds the fields of one class, and sets their offsets.
  void add(std::vector<Field>& fields);
  int64_t bytes() const { return rounded_up(end_, alignment_); }

 private:
  int64_t place(int64_t bytes);

  int64_t end_;
  int64_t alignment_;
  /// Starts and ends.
  std::vector<std::pair<int64_t, int64_t>> holes_;
};

}  // namespace locbench::jvm
