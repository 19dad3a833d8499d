#include "harness/heap/jvm/object_layout.hpp"

#include <algorithm>

namespace locbench::jvm {

/// In the smallest hole that takes it, or else at the end.
int64_t ObjectLayout::place(int64_t bytes) {
  const auto room = [&](const std::pair<int64_t, int64_t>& hole) {
    return rounded_up(hole.first, bytes) + bytes <= hole.second ? hole.second - hole.first
                                                                : INT64_MAX;
  };
  std::pair<int64_t, int64_t> taken{end_, rounded_up(end_, bytes) + bytes};
  if (const auto hole = std::ranges::min_element(holes_, {}, room);
      hole != holes_.end() && room(*hole) != INT64_MAX) {
    taken = *hole;
    holes_.erase(hole);
  }
  const int64_t offset = rounded_up(taken.first, bytes);
  if (taken.first < offset) holes_.emplace_back(taken.first, offset);
  if (offset + bytes < taken.second) holes_.emplace_back(offset + bytes, taken.second);
  end_ = std::max(end_, offset + bytes);
  return offset;
}

void ObjectLayout::add(std::vector<Field>& fields) {
  for (const int64_t bytes : {8, 4, 2, 1}) {
    for (Field& field : fields) {
      if (!field.is_reference && field.bytes == bytes) field.offset = place(bytes);
    }
  }
  for (Field& field : fields) {
    if (field.is_reference) field.offset = place(field.bytes);
  }
}

}  // namespace locbench::jvm
