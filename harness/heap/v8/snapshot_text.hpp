// A heap snapshot's JSON, read a block at a time, so that the text is never in memory as a whole.
#pragma once

#include <cstdint>
#include <streambuf>
#include <string>

#include "corpora/input/digest.hpp"
#include "corpora/json/input_file.hpp"

namespace locbench {

/// Unpacked. Nodes and edges have 32-bit numbers, which a snapshot outgrows at about twice this.
inline constexpr uint64_t largest_snapshot = uint64_t{32} << 30;

/// Opening and reading throw InputError.
class SnapshotText final : public std::streambuf {
 public:
  explicit SnapshotText(InputFile& file);

  /// Of the unpacked bytes that have been read.
  std::string digest() const { return digest_.hex(); }

 private:
  int_type underflow() override;
  void check_size(uint64_t size) const;

  InputFile& file_;
  Fnv1a digest_;
  uint64_t size_ = 0;
  /// A block. An escape that its end cuts short is not handed out, and starts the next.
  std::string text_;
  size_t handed_out_ = 0;
};

}  // namespace locbench
