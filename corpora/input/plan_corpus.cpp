// From a command-line argument to a plan.
#include <set>
#include <system_error>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/front_end/languages.hpp"
#include "corpora/input/encoding.hpp"
#include "corpora/input/plan.hpp"
#include "corpora/json/input_file.hpp"

namespace locbench {

namespace fs = std::filesystem;

namespace {

/// For a file that may be the input of another command.
std::string_view other_use_of(const fs::path& path) {
  const fs::path extension = without_gz(path).extension();
  if (extension == ".jsonl") return ", or a tape *.tape.jsonl";
  if (extension == ".heapsnapshot") return ", or read a heap snapshot with `locbench heap`";
  if (extension == ".json") return ", or read results with `locbench report`";
  return path.extension() == ".gz" ? ", after you unpack the file" : "";
}

const Language* language_of(const fs::path& path, Languages& languages,
                            const LoadOptions& options) {
  const Language* known = languages.for_path(path);
  return known != nullptr ? known : options.other_language;
}

std::string describe(const Plan& plan) {
  std::set<std::string_view> names;
  for (const auto& file : plan.files) names.insert(file.language->name);
  return fmt::format("A {} of source: {}", plan.is_folder ? "folder" : "file",
                     fmt::join(names, ", "));
}

Plan plan_path(const fs::path& path, Languages& languages, const LoadOptions& options) {
  Plan plan;
  if (std::error_code error; fs::is_directory(path, error)) {
    const LanguageOf by_extension = [&](const fs::path& file) {
      return language_of(file, languages, options);
    };
    plan = plan_folder(
        path, options.language ? only(*options.language, options.extensionless) : by_extension,
        options);
    if (plan.files.empty() && options.language != nullptr && options.other_language != nullptr)
      plan = plan_folder(path, [&](const fs::path& /*file*/) { return options.language; }, options);
  } else {
    plan.files.push_back(plan_lone_file(path, languages, options));
  }
  plan.name = last_component(path);
  plan.description = describe(plan);
  plan.source_encoding = options.source_encoding;
  return plan;
}

}  // namespace

PlannedFile plan_lone_file(const fs::path& path, Languages& languages, const LoadOptions& options) {
  PlannedFile file =
      plan_file(path, options.language ? options.language : language_of(path, languages, options));
  if (file.language == nullptr) {
    throw InputError(
        fmt::format("{}: no known language has this extension; name one with --language{}",
                    printable(path.native()), other_use_of(path)));
  }
  return file;
}

std::string last_component(const fs::path& path) {
  fs::path named = path.has_filename() ? path : path.parent_path();
  if (named.filename() == "." || named.filename() == "..") {
    std::error_code error;
    named = fs::canonical(named, error);
  }
  return utf8_name(named.has_filename() ? named.filename().native() : path.native());
}

InputError empty_corpus(const std::string& argument, const Plan& plan, std::string_view cause,
                        std::string_view remedy) {
  const std::string passed = plan.passed_over.summary();
  return InputError(fmt::format("{}: the corpus is empty: {}{}{}; {}", printable(argument), cause,
                                passed.empty() ? "" : " after passing over ", passed, remedy));
}

InputError too_large_to_hold(const std::string& argument, uint64_t estimate,
                             const LoadOptions& options) {
  return InputError(
      fmt::format("{}: its text, tokens and trees would take about {} MB of memory, and there is "
                  "room for {} MB; "
                  "measure a part of it, or leave some out with --exclude",
                  printable(argument), estimate / 1000000, options.most_bytes / 1000000));
}

Plan plan_corpus(const std::string& argument, Languages& languages, const LoadOptions& options) {
  check_source_encoding(options.source_encoding);
  std::error_code error;
  const bool is_name = fs::symlink_status(argument, error).type() == fs::file_type::not_found;
  // A named corpus is the same everywhere, even where a home folder is a checkout.
  LoadOptions without_git = options;
  without_git.ignored_under = {};
  Plan plan = is_name ? plan_named(argument, languages, without_git)
                      : plan_path(argument, languages, options);
  if (plan.files.empty()) {
    throw empty_corpus(argument, plan, "no source files",
                       plan.passed_over.summary().find("ignored by git") != std::string::npos
                           ? "to read what git ignores, add --no-ignore"
                           : "check the path, --language and --exclude");
  }
  uint64_t offsets = 0;
  for (const auto& file : plan.files) {
    check_offsets(argument, offsets += file.size + 1);
    options.before_reading(file.path);
  }
  // A file's records take several times its text, unless it is nearly all comments.
  if (offsets > options.most_bytes) throw too_large_to_hold(argument, 10 * offsets, options);
  return plan;
}

}  // namespace locbench
