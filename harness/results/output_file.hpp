// The files that commands write: whole or not at all, and never over a user's own files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace locbench {

/// A file that an option names. Make it before any work is done, so that no run is made in vain.
/// Every refusal is an InputError.
class OutputFile {
 public:
  enum class Holds : uint8_t { results, tape, snapshot, text };

  /// Refuses a file that can't be written, or that is source code, a tape or a heap snapshot.
  /// Without a path, nothing is checked or written.
  OutputFile(std::string_view option, std::optional<std::string> path, Holds holds);

  /// Refuses to be the same file as `other`, under any spelling or link.
  void protect(const std::filesystem::path& other) const;

  /// The same, and refuses to replace a file with the same extension, which `-o *.ext` would name.
  void protect_source(const std::filesystem::path& source) const;

  void write(std::string_view content) const;

 private:
  [[noreturn]] void refuse(std::string_view cause, std::string_view remedy) const;
  void check_writable() const;

  std::string_view option_;
  std::optional<std::string> path_;
  /// It exists, is not empty, and was not written by this command.
  bool has_other_content_ = false;
};

/// Throws InputError unless the folder, which need not exist yet, can be written.
void check_folder_writable(const std::filesystem::path& folder);

/// Writes beside the file and renames. After a failure, an earlier file is as it was. A replaced
/// file keeps its mode. A file named `*.gz` is packed with gzip.
void write_whole(const std::filesystem::path& path, std::string_view content);

}  // namespace locbench
