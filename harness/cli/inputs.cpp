#include "harness/cli/inputs.hpp"

#include <fmt/format.h>

#include "corpora/input/encoding.hpp"
#include "harness/measure/git_ignored.hpp"
#include "harness/measure/processes/available_memory.hpp"
#include "harness/runtimes/scripts.hpp"

namespace locbench {
namespace {

/// A folder is walked once to check it and once to read it, and git is asked only the first time.
struct IgnoredFiles {
  using Paths = std::vector<std::filesystem::path>;

  Paths operator()(const std::filesystem::path& folder) const {
    const auto [entry, is_new] = known->try_emplace(folder);
    try {
      if (is_new) entry->second = ignored_by_git(folder);
    } catch (const std::runtime_error& error) {
      fmt::print(stderr,
                 "locbench: {}: any files that git ignores are read too, because git couldn't list "
                 "them ({}); "
                 "--no-ignore reads them without asking git\n",
                 printable(folder.native()), printable(error.what()));
    }
    return entry->second;
  }

  std::shared_ptr<std::map<std::filesystem::path, Paths>> known =
      std::make_shared<std::map<std::filesystem::path, Paths>>();
};

}  // namespace

Option ReadingOptions::language_option() {
  return {"--language", &language,
          "A name from `list languages`, or a description's path. Default: by extension"};
}

Option ReadingOptions::encoding_option() {
  return {"--encoding", &encoding, "What columns count: utf-8, utf-16 or utf-32"};
}

Option ReadingOptions::source_encoding_option() {
  return {"--source-encoding", &source_encoding,
          "The files' encoding as iconv names it, if they aren't UTF-8"};
}

Option ReadingOptions::trivia_option() {
  return {"--trivia", &trivia, "Count white space and comments as tokens"};
}

Option ReadingOptions::exclude_option() {
  return {"--exclude", &exclude, "Pass over files and folders that match; may repeat", "GLOB"};
}

Option ReadingOptions::no_ignore_option() {
  return {"--no-ignore", &no_ignore, "Also read the files of a folder that git ignores"};
}

void ReadingOptions::tell_of_unmatched_globs() const {
  for (const std::string& glob : exclude) {
    if (matched->contains(glob)) continue;
    fmt::print(stderr,
               "locbench: --exclude '{}' matches nothing that would be read from a folder or a "
               "tape; check the pattern\n",
               printable(glob));
  }
}

Encoding ReadingOptions::chosen_encoding() const {
  return static_cast<Encoding>(choose("encoding", encoding, encoding_names));
}

LoadOptions ReadingOptions::load_options(Languages& languages, const Outputs* outputs) const {
  LoadOptions loading{
      .language = language.empty() ? nullptr : &languages.resolve(language),
      .source_encoding = source_encoding,
      .exclude = exclude,
      .on_excluded = [globs = matched](const std::string& glob) { globs->insert(glob); },
      // The oracle's tables and one layout's build take about as much again.
      .most_bytes = available_memory() / 2,
      .trivia = trivia,
      .warn = [](std::string_view line) { fmt::print(stderr, "locbench: {}\n", line); }};
  if (!no_ignore) loading.ignored_under = IgnoredFiles();
  if (outputs == nullptr) return loading;
  if (Languages::is_path(language)) outputs->protect(language);
  loading.before_reading = [outputs](const auto& source) { outputs->protect(source); };
  return loading;
}

Option results_option(std::optional<std::string>& path) {
  return {"-o,--output", &path, "The results file to write, or - for standard output"};
}

Option probes_option(Names& files) {
  return {"--probes", &files, "Results of `probe` that confirm models, besides the reference run's",
          "FILE"};
}

Probes read_probes(const Names& files) {
  Probes probes;
  const auto reference = home_folder() / "reports/probes.json";
  if (std::filesystem::exists(reference)) probes.read(reference);
  for (const std::string& file : files) probes.read(file);
  return probes;
}

}  // namespace locbench
