#include "corpora/input/load.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <optional>
#include <set>
#include <system_error>

#include <fmt/format.h>

#include "corpora/front_end/front_end.hpp"
#include "corpora/front_end/languages.hpp"
#include "corpora/input/encoding.hpp"
#include "corpora/input/plan.hpp"

namespace locbench {
namespace {

namespace fs = std::filesystem;

/// A fault of one file, for which a folder passes it over.
struct BadFile : InputError {
  BadFile(const fs::path& path, std::string_view reason, std::string_view cause)
      : InputError(fmt::format("{}: {}", printable(path.native()), cause)), reason(reason) {}

  std::string_view reason;
};

std::string read_bytes(const PlannedFile& file) {
  const std::unique_ptr<FILE, int (*)(FILE*)> stream(std::fopen(file.path.c_str(), "rb"),
                                                     std::fclose);
  std::string bytes;
  if (stream) {
    bytes.reserve(file.size + PaddedText::padding);
    bytes.resize(file.size);
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), stream.get()));
  }
  if (!stream || std::ferror(stream.get()) != 0) {
    const std::string cause = std::generic_category().message(errno);
    throw BadFile(file.path, "unreadable", cause + "; check that the file can be read");
  }
  return bytes;
}

std::string text_of(const PlannedFile& file, const std::string& source_encoding) {
  if (file.generate) return file.generate();
  std::string text = read_bytes(file);
  if (const auto offset = decode(text, source_encoding)) {
    throw BadFile(
        file.path, "in another encoding",
        fmt::format("not valid {} at offset {}; name its encoding with --source-encoding",
                    source_encoding.empty() ? "UTF-8" : printable(source_encoding), *offset));
  }
  check_offsets(file.path.native(), text.size() + 1);
  return text;
}

PlannedFile plan_lone_file(const fs::path& path, Languages& languages, const LoadOptions& options) {
  PlannedFile file =
      plan_file(path, options.language ? options.language : languages.for_path(path));
  if (file.language == nullptr) {
    throw InputError(
        fmt::format("{}: no known language has this extension; name one with --language",
                    printable(path.native())));
  }
  return file;
}

/// A link keeps the name that it was given by. `.` and `..` take their folder's.
std::string last_component(const fs::path& path) {
  fs::path named = path.has_filename() ? path : path.parent_path();
  if (named.filename() == "." || named.filename() == "..") {
    std::error_code error;
    named = fs::canonical(named, error);
  }
  return utf8_name(named.has_filename() ? named.filename().native() : path.native());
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
    const LanguageOf by_extension = [&](const fs::path& file) { return languages.for_path(file); };
    plan = plan_folder(path, options.language ? only(*options.language, true) : by_extension,
                       options.exclude);
  } else {
    plan.files.push_back(plan_lone_file(path, languages, options));
  }
  plan.name = last_component(path);
  plan.description = describe(plan);
  plan.source_encoding = options.source_encoding;
  return plan;
}

InputError empty_corpus(const std::string& argument, const Plan& plan, std::string_view cause,
                        std::string_view remedy) {
  const std::string passed = plan.passed_over.summary();
  return InputError(fmt::format("{}: the corpus is empty: {}{}{}; {}", printable(argument), cause,
                                passed.empty() ? "" : " after passing over ", passed, remedy));
}

Plan plan_corpus(const std::string& argument, Languages& languages, const LoadOptions& options) {
  check_source_encoding(options.source_encoding);
  std::error_code error;
  const bool is_name = fs::symlink_status(argument, error).type() == fs::file_type::not_found;
  Plan plan =
      is_name ? plan_named(argument, languages, options) : plan_path(argument, languages, options);
  if (plan.files.empty()) {
    throw empty_corpus(argument, plan, "no source files",
                       "check the path, --language and --exclude");
  }
  uint64_t offsets = 0;
  for (const auto& file : plan.files) check_offsets(argument, offsets += file.size + 1);
  return plan;
}

/// A final line end starts no further line.
uint64_t count_lines(std::string_view text) {
  text.remove_prefix(byte_order_mark_size(text));
  if (text.empty()) return 0;
  uint64_t lines = 1;
  for (size_t at = 0; at + 1 < text.size(); ++at) {
    lines += text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n');
  }
  return lines;
}

/// FNV-1a, with a zero byte after each URI and each text.
std::string digest_of(const std::vector<SourceFile>& files) {
  constexpr uint64_t prime = 0x100000001B3;
  uint64_t hash = 0xCBF29CE484222325;
  for (const auto& file : files) {
    for (const std::string_view part : {std::string_view(file.uri), file.text.view()}) {
      for (const char byte : part) hash = (hash ^ static_cast<uint8_t>(byte)) * prime;
      hash *= prime;
    }
  }
  return fmt::format("{:016x}", hash);
}

void warn(const LoadOptions& options, const std::string& line) {
  if (options.warn) options.warn(line);
}

std::optional<std::string> text_unless_passed_over(const PlannedFile& file, Plan& plan,
                                                   const LoadOptions& options) {
  try {
    return text_of(file, plan.source_encoding);
  } catch (const BadFile& bad) {
    if (!plan.is_folder) throw;
    ++plan.passed_over.files[bad.reason];
    warn(options, fmt::format("passed over {}", bad.what()));
    return std::nullopt;
  }
}

}  // namespace

void check_corpus(const std::string& argument, Languages& languages, const LoadOptions& options) {
  plan_corpus(argument, languages, options);
}

Corpus load_corpus(const std::string& argument, Languages& languages, const LoadOptions& options) {
  Plan plan = plan_corpus(argument, languages, options);
  Corpus corpus{.name = plan.name, .description = plan.description, .generated = plan.generated};
  corpus.files.reserve(plan.files.size());
  for (const auto& planned : plan.files) {
    auto text = text_unless_passed_over(planned, plan, options);
    if (!text) continue;
    // Transcoding can make a text longer than its file.
    corpus.bytes += text->size();
    check_offsets(argument, corpus.bytes + corpus.files.size() + 1);
    corpus.lines += count_lines(*text);
    corpus.files.push_back(parse_file(planned.uri, std::move(*text), *planned.language));
    corpus.tokens += corpus.files.back().tokens.size();
    corpus.nodes += corpus.files.back().nodes.size();
  }
  if (corpus.tokens == 0) throw empty_corpus(argument, plan, "no tokens", "name some source code");
  if (const std::string passed = plan.passed_over.summary(); !passed.empty()) {
    warn(options, fmt::format("{}: passed over {}", printable(argument), passed));
  }
  corpus.digest = digest_of(corpus.files);
  return corpus;
}

std::string read_source(const fs::path& path, const std::string& source_encoding) {
  return text_of(plan_file(path, nullptr), source_encoding);
}

SourceFile load_file(const fs::path& path, Languages& languages, const LoadOptions& options) {
  const PlannedFile file = plan_lone_file(path, languages, options);
  return parse_file(file.uri, text_of(file, options.source_encoding), *file.language);
}

}  // namespace locbench
