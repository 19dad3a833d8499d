// A heap snapshot's JSON, read a block at a time, so that the text is never in memory as a whole.
#pragma once

#include <cstdint>
#include <functional>
#include <streambuf>
#include <string>
#include <vector>

#include "corpora/json/input_file.hpp"

namespace locbench {

/// Unpacked. Nodes and edges have 32-bit numbers, which a snapshot outgrows at about twice this.
inline constexpr uint64_t largest_snapshot = uint64_t{32} << 30;

/// Nearly all of a snapshot is three lists of whole numbers, which a JSON parser takes five times
/// as long for. So when the parser has read a list's `[`, the list can be taken from under it.
/// Opening and reading throw InputError.
class SnapshotText final : public std::streambuf {
 public:
  explicit SnapshotText(InputFile& file);

  /// Appends the list's numbers, and calls `take` after each block. Says whether it had only such.
  bool read_numbers(std::vector<uint64_t>& numbers, const std::function<void()>& take);
  /// For a list that holds no list and no string.
  void skip_list();
  /// How many bytes the parser has not seen.
  uint64_t taken() const { return taken_; }
  /// That a file of its size can have. 0 if the size is unknown.
  uint64_t most_records() const { return file_.size().value_or(0) / sizeof "0,0,0"; }

 private:
  int_type underflow() override;
  void check_size(uint64_t size) const;
  void take_up_to(const char* next);

  InputFile& file_;
  uint64_t size_ = 0;
  uint64_t taken_ = 0;
  /// A block. An escape or a number that its end cuts short is not handed out, and starts the next.
  std::string text_;
  size_t handed_out_ = 0;
};

}  // namespace locbench
