// A file or a pipe as a stream of bytes. zlib unpacks it if it is gzip, and else passes it through.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <streambuf>
#include <string>
#include <string_view>

struct gzFile_s;

namespace locbench {

/// Opening and reading throw InputError.
class InputFile final : public std::streambuf {
 public:
  explicit InputFile(const std::filesystem::path& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile() override;

  const std::string& name() const { return name_; }
  /// Nothing for a pipe or a packed file. It needs something to have been read.
  std::optional<uint64_t> size() const;
  /// The bytes that will be read next. There are some unless the file has ended.
  std::string_view peek() {
    sgetc();
    return {gptr(), egptr()};
  }

  /// Instead of reading it as a stream. The bytes last until the next call, and are empty at the
  /// end.
  std::string_view next_block();

  /// Of the unpacked bytes, once they have all been read.
  std::string digest() const;
  /// Starts again, unless it is a pipe.
  void rewind();

 private:
  int_type underflow() override;

  std::string name_;
  std::string block_;
  gzFile_s* file_;
  uint32_t checksum_ = 0;
  bool has_ended_ = false;
};

/// The path without a last `.gz`, so that a file has one name whether or not it is packed.
std::filesystem::path without_gz(std::filesystem::path path);

}  // namespace locbench
