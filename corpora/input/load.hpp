// From a command-line argument to a corpus. Every failure is an InputError.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "corpora/corpus.hpp"
#include "corpora/input/exclusions.hpp"

namespace locbench {

class Languages;

struct LoadOptions {
  /// Null means that a file's extension decides.
  const Language* language = nullptr;
  /// For the files that no language has the extension of. Null passes them over. With it and
  /// a `language`, a folder that has no file of that language gives all its files as that.
  const Language* other_language = nullptr;
  /// With a language, whether a folder gives its files without an extension too.
  bool extensionless = true;
  /// A name that iconv knows. Empty means UTF-8.
  std::string source_encoding;
  /// Globs for a file's path within a folder, any of the folders on that path, or its base name.
  std::vector<std::string> exclude;
  Exclusions::OnMatch on_excluded = [](const std::string& /*glob*/) {};
  /// The files and folders under a folder that git ignores, relative to it. Empty to read them all.
  std::function<std::vector<std::filesystem::path>(const std::filesystem::path&)> ignored_under;
  /// The most that the texts and their records may take.
  uint64_t most_bytes = UINT64_MAX;
  uint64_t seed = 1;
  /// Whether a tape's trivia are tokens.
  bool trivia = false;
  /// Whether the host keeps tokens. If it doesn't, a tape needs only nodes.
  bool keeps_tokens = true;
  /// Takes one line at a time, without a line end.
  std::function<void(std::string_view)> warn = [](std::string_view /*line*/) {};
  /// Told of each source file before it is read. It may throw.
  std::function<void(const std::filesystem::path&)> before_reading = [](const auto& /*path*/) {};
};

/// The parsed files that end inside a comment, a string or JSX.
struct UnclosedFiles {
  void add(const SourceFile& file);
  /// One warning, if there are any.
  void tell(const std::string& argument, const LoadOptions& options) const;

  std::vector<Uri> names;
};

/// Throws what load_corpus would for a missing path, an unknown name, or a corpus with no files or
/// too many bytes. It reads no text and gives no warning.
void check_corpus(const std::string& argument, Languages& languages, const LoadOptions& options);

/// A final line end starts no further line.
uint64_t count_lines(std::string_view text);

/// It ends with `.tape.jsonl` or `.tape.jsonl.gz`.
bool has_tape_name(std::string_view argument);

/// It is standard input, or a pipe whose name has no extension, as the shell's `<(...)` has none.
bool is_piped(const std::filesystem::path& path);

/// Source is never read from a pipe, so whatever comes through one is a tape.
inline bool is_tape(const std::string& argument) {
  return has_tape_name(argument) || is_piped(argument);
}

/// What a corpus takes in memory for this file.
uint64_t bytes_held_by(const SourceFile& file);

/// A file, a folder, a tape or a name from the catalogue. An existing path wins over a name.
Corpus load_corpus(const std::string& argument, Languages& languages, const LoadOptions& options);

struct SourceText {
  Uri uri;
  std::string text;
};

/// The texts that load_corpus would parse.
std::vector<SourceText> load_texts(const std::string& argument, Languages& languages,
                                   const LoadOptions& options);

/// The file's text as validated UTF-8.
std::string read_source(const std::filesystem::path& path, const std::string& source_encoding);

/// One file, which may be empty.
SourceFile load_file(const std::filesystem::path& path, Languages& languages,
                     const LoadOptions& options);

}  // namespace locbench
