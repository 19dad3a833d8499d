// What a corpus will hold, known before any text is read or generated.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "corpora/input/load.hpp"

namespace locbench {

/// The most that one 32-bit space holds, where each file takes its bytes and one offset more.
constexpr uint64_t max_corpus_offsets = UINT32_MAX - 1;

struct PlannedFile {
  Uri uri;
  const Language* language = nullptr;
  uint64_t size = 0;
  std::filesystem::path path;
  /// Stands in for the path in a generated corpus.
  std::function<std::string()> generate;
};

/// Counts by reason.
struct PassedOver {
  std::map<std::string_view, uint64_t> files;
  std::map<std::string_view, uint64_t> folders;

  /// Such as "3 files (1 excluded, 2 of no known language) and 1 folder (1 named .git)", or empty.
  std::string summary() const;
};

struct Plan {
  std::string name;
  std::string description;
  std::string source_encoding;
  bool generated = false;
  /// In a folder a bad file is passed over. Anywhere else it is an error.
  bool is_folder = false;
  std::vector<PlannedFile> files;
  PassedOver passed_over;
};

/// Gives a file's language by its name, or null to pass it over.
using LanguageOf = std::function<const Language*(const std::filesystem::path&)>;

/// Takes the language's own extensions and, if asked, files that have none.
LanguageOf only(const Language& language, bool extensionless);

/// The files under `root`, in byte order of their relative paths. Name and description are empty.
Plan plan_folder(const std::filesystem::path& root, const LanguageOf& language_of,
                 const LoadOptions& options);

/// One regular file, under its base name.
PlannedFile plan_file(const std::filesystem::path& path, const Language* language);

/// A corpus from the catalogue.
Plan plan_named(const std::string& name, Languages& languages, const LoadOptions& options);

/// A file that was named alone. It is an error if no language fits it.
PlannedFile plan_lone_file(const std::filesystem::path& path, Languages& languages,
                           const LoadOptions& options);

/// A file, a folder or a name from the catalogue. It refuses one that is empty or too large.
Plan plan_corpus(const std::string& argument, Languages& languages, const LoadOptions& options);

/// A link keeps the name that it was given by. `.` and `..` take their folder's.
std::string last_component(const std::filesystem::path& path);

InputError empty_corpus(const std::string& argument, const Plan& plan, std::string_view cause,
                        std::string_view remedy);

InputError too_large_to_hold(const std::string& argument, uint64_t estimate,
                             const LoadOptions& options);

/// Refuses files that take more than max_corpus_offsets.
void check_offsets(std::string_view corpus, uint64_t offsets);

/// Why the file is not source, in the words of a count of files that were passed over, or nothing.
std::string_view not_source(const std::filesystem::path& path);

}  // namespace locbench
