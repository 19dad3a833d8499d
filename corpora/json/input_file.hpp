// A file or a pipe as a stream of bytes. zlib unpacks it if it is gzip, and else passes it through.
#pragma once

#include <filesystem>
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

  /// Instead of reading it as a stream. The bytes last until the next call, and are empty at the
  /// end.
  std::string_view next_block();

 private:
  int_type underflow() override;

  std::string name_;
  std::string block_;
  gzFile_s* file_;
};

/// The path without a last `.gz`, so that a file has one name whether or not it is packed.
std::filesystem::path without_gz(std::filesystem::path path);

}  // namespace locbench
