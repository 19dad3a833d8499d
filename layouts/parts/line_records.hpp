// The two ways in which line-tokens keeps its records: with their line numbers, and without.
#pragma once

#include <bit>
#include <cstdint>
#include <tuple>
#include <vector>

namespace locbench {

/// Where a record's first token starts, or its line if no token starts on that.
struct LineStart {
  static constexpr int offset_bits = 28;

  uint32_t offset : offset_bits;
  uint32_t state : 32 - offset_bits;
};

/// 8 bytes a record.
class NumberedRecords {
 public:
  void reserve(uint32_t count) { records_.reserve(count); }
  void shrink() { records_.shrink_to_fit(); }
  void add(LineStart start, uint32_t line) { records_.push_back({start, line}); }

  uint32_t size() const { return records_.size(); }
  LineStart operator[](uint32_t index) const { return records_[index].start; }
  uint32_t line(uint32_t index) const { return records_[index].line; }

  auto owned() const { return std::tie(records_); }

 private:
  struct Record {
    LineStart start;
    uint32_t line;
  };
  static_assert(sizeof(Record) == 8);

  std::vector<Record> records_;
};

/// 4 bytes and 2 bits a record. Every line has a record, so a line number is a count of the records
/// that open one.
class CountedRecords {
 public:
  void reserve(uint32_t count) {
    starts_.reserve(count);
    groups_.reserve(count / group_size + 1);
  }

  void shrink() {
    starts_.shrink_to_fit();
    groups_.shrink_to_fit();
  }

  void add(LineStart start, uint32_t line) {
    const uint32_t index = size();
    if (index % group_size == 0) {
      groups_.push_back({line, 0});
    } else if (line != this->line(index - 1)) {
      groups_.back().opens_line |= uint32_t{1} << index % group_size;
    }
    starts_.push_back(start);
  }

  uint32_t size() const { return starts_.size(); }
  LineStart operator[](uint32_t index) const { return starts_[index]; }

  uint32_t line(uint32_t index) const {
    const Group& group = groups_[index / group_size];
    return group.line + std::popcount(group.opens_line << (group_size - 1 - index % group_size));
  }

  auto owned() const { return std::tie(starts_, groups_); }

 private:
  static constexpr uint32_t group_size = 32;

  struct Group {
    uint32_t line;        ///< Of its first record.
    uint32_t opens_line;  ///< A bit for each of the others.
  };

  std::vector<LineStart> starts_;
  std::vector<Group> groups_;
};

}  // namespace locbench
