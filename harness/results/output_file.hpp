// The files that commands write: whole or not at all, and never over a user's own files.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace locbench {

inline constexpr std::string_view tables_ending =
    "\n`locbench list metrics` says what each figure means.\n";

/// One after the other, they are a file.
using Parts = std::vector<std::string_view>;

enum class Holds : uint8_t {
  results,
  tables,
  tape,
  snapshot,
  markdown,
  junit,
  csv,
  trace,
  types,
  recording,
  dump
};

/// All that one command writes. Add each before any work is done, so that no run is made in vain.
/// An output replaces only an empty file, or one that locbench wrote to hold the same kind of
/// thing. Every refusal is an InputError.
class Outputs {
 public:
  /// `force` lets an output replace any file but an input or another output.
  Outputs(bool force, std::vector<std::string> inputs)
      : force_(force), inputs_(std::move(inputs)) {}

  /// `-` is standard output. Without a path, nothing is checked or written.
  void add(std::string_view option, const std::optional<std::string>& path, Holds holds);

  /// A folder, which need not exist yet, where files will be written whose paths within it match
  /// `names`, a POSIX extended regular expression. They lie at most two folders down.
  void add_folder(std::string_view option, const std::filesystem::path& folder,
                  const std::string& names, Holds holds);

  /// Refuses an input that is one of the outputs, under any spelling or link.
  void protect(const std::filesystem::path& input) const;

  bool has_standard_output() const;

  /// To the file that was added with `holds`, if one was.
  void write(Holds holds, std::string_view content) const { write(holds, Parts{content}); }
  void write(Holds holds, const Parts& content) const;

  /// Text for people. It goes to standard error if an output has standard output.
  void print(std::string_view text) const;

 private:
  struct File {
    [[noreturn]] void refuse(std::string_view cause, std::string_view remedy) const;
    void check_writable() const;

    std::string_view option;
    std::filesystem::path path;
    Holds holds;
  };

  bool force_;
  std::vector<std::string> inputs_;
  std::vector<File> files_;
  /// By the identity of the file on disk.
  std::map<std::string, File> named_;
};

/// Marks the first line of an exporter's output, which is otherwise like a tape that a user wrote.
std::string signed_tape(std::string tape);

/// Writes beside the file and renames. After a failure, an earlier file is as it was. A replaced
/// file keeps its mode, unless only its owner may read it. A file named `*.gz` is packed with gzip.
void write_whole(const std::filesystem::path& path, const Parts& content, bool is_private);
inline void write_whole(const std::filesystem::path& path, std::string_view content) {
  write_whole(path, Parts{content}, false);
}

}  // namespace locbench
