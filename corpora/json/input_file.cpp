#include "corpora/json/input_file.hpp"

#include <cerrno>
#include <cstring>

#include <fmt/format.h>
#include <zlib.h>

#include "corpora/corpus.hpp"

namespace locbench {
namespace {

InputError unreadable(const std::string& name) {
  return InputError(fmt::format("{}: can't read ({}); check the path", name, std::strerror(errno)));
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : name_(path), block_(size_t{1} << 18, '\0'), file_(gzopen(path.c_str(), "rbe")) {
  if (file_ == nullptr) throw unreadable(name_);
}

InputFile::~InputFile() { gzclose(file_); }

std::optional<uint64_t> InputFile::size() const {
  std::error_code is_a_pipe;
  const uint64_t bytes = std::filesystem::file_size(name_, is_a_pipe);
  return is_a_pipe || gzdirect(file_) == 0 ? std::nullopt : std::optional(bytes);
}

std::string_view InputFile::next_block() {
  if (const std::string_view peeked(gptr(), egptr()); !peeked.empty()) {
    setg(nullptr, nullptr, nullptr);
    return peeked;
  }
  const int size = gzread(file_, block_.data(), block_.size());
  int error = Z_OK;
  gzerror(file_, &error);
  if (error == Z_ERRNO) throw unreadable(name_);
  if (error != Z_OK) {
    throw InputError(fmt::format(
        "{}: its gzip data is cut short or damaged; copy or pack the file again", name_));
  }
  if (!has_ended_) checksum_ = crc32(checksum_, reinterpret_cast<Bytef*>(block_.data()), size);
  has_ended_ |= size == 0;
  return {block_.data(), static_cast<size_t>(size)};
}

std::string InputFile::digest() const { return fmt::format("{:08x}", checksum_); }

void InputFile::rewind() {
  setg(nullptr, nullptr, nullptr);
  if (!has_ended_) checksum_ = 0;
  if (gzrewind(file_) != 0) throw unreadable(name_);
}

InputFile::int_type InputFile::underflow() {
  const size_t size = next_block().size();
  setg(block_.data(), block_.data(), block_.data() + size);
  return size == 0 ? traits_type::eof() : traits_type::to_int_type(block_[0]);
}

std::filesystem::path without_gz(std::filesystem::path path) {
  return path.extension() == ".gz" ? path.replace_extension() : path;
}

}  // namespace locbench
