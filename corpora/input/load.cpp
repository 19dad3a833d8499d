#include "corpora/input/load.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <optional>
#include <system_error>

#include <fmt/format.h>

#include "corpora/front_end/front_end.hpp"
#include "corpora/front_end/languages.hpp"
#include "corpora/input/encoding.hpp"
#include "corpora/input/load_tape.hpp"
#include "corpora/input/plan.hpp"
#include "corpora/input/totals.hpp"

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

std::optional<std::string> text_unless_passed_over(const PlannedFile& file, Plan& plan,
                                                   const LoadOptions& options) {
  try {
    return text_of(file, plan.source_encoding);
  } catch (const BadFile& bad) {
    if (!plan.is_folder) throw;
    ++plan.passed_over.files[bad.reason];
    options.warn(fmt::format("passed over {}", bad.what()));
    return std::nullopt;
  }
}

std::vector<SourceText> read_texts(const std::string& argument, Plan& plan,
                                   const LoadOptions& options) {
  std::vector<SourceText> texts;
  uint64_t offsets = 0;
  for (PlannedFile& planned : std::exchange(plan.files, {})) {
    auto text = text_unless_passed_over(planned, plan, options);
    if (!text) continue;
    // Transcoding can make a text longer than its file.
    check_offsets(argument, offsets += text->size() + 1);
    texts.push_back({planned.uri, std::move(*text)});
    plan.files.push_back(std::move(planned));
  }
  return texts;
}

void tell_of_passed_over(const std::string& argument, const Plan& plan,
                         const LoadOptions& options) {
  if (const std::string passed = plan.passed_over.summary(); !passed.empty()) {
    options.warn(fmt::format("{}: passed over {}", printable(argument), passed));
  }
}

}  // namespace

uint64_t bytes_held_by(const SourceFile& file) {
  return sizeof file + file.text.view().size() + std::span(file.tokens).size_bytes() +
         std::span(file.nodes).size_bytes() + std::span(file.named).size_bytes();
}

void UnclosedFiles::add(const SourceFile& file) {
  if (file.ends_unclosed) names.push_back(file.uri);
}

void UnclosedFiles::tell(const std::string& argument, const LoadOptions& options) const {
  const size_t count = names.size();
  if (count == 0) return;
  options.warn(fmt::format(
      "{}: {} inside a comment, a string or JSX{} {}, so some of its code gives no tokens; "
      "check its language, or leave it out",
      printable(argument), count == 1 ? "1 file ends" : fmt::format("{} files end", count),
      count == 1 ? ":" : ". The first is", printable(names.front())));
}

void check_corpus(const std::string& argument, Languages& languages, const LoadOptions& options) {
  if (is_tape(argument)) {
    check_source_encoding(options.source_encoding);
    check_tape(argument);
  } else {
    plan_corpus(argument, languages, options);
  }
}

Corpus load_corpus(const std::string& argument, Languages& languages, const LoadOptions& options) {
  if (is_tape(argument)) return load_tape(argument, options);
  Plan plan = plan_corpus(argument, languages, options);
  Corpus corpus{.name = plan.name, .description = plan.description, .generated = plan.generated};
  std::vector<SourceText> texts = read_texts(argument, plan, options);
  uint64_t all_text = 0;
  for (const SourceText& one : texts) all_text += one.text.size();
  uint64_t parsed_text = 0;
  uint64_t held = 0;
  for (auto& [uri, text] : texts) {
    const Language& language = *plan.files[corpus.files.size()].language;
    parsed_text += text.size();
    held += bytes_held_by(
        corpus.files.emplace_back(parse_file(std::move(uri), std::move(text), language)));
    if (held + all_text - parsed_text > options.most_bytes) {
      throw too_large_to_hold(
          argument, held / std::max<uint64_t>(parsed_text, 1) * all_text + all_text, options);
    }
  }
  add_totals(corpus);
  if (corpus.tokens == 0) throw empty_corpus(argument, plan, "no tokens", "name some source code");
  tell_of_passed_over(argument, plan, options);
  UnclosedFiles unclosed;
  for (const SourceFile& file : corpus.files) unclosed.add(file);
  unclosed.tell(argument, options);
  return corpus;
}

std::vector<SourceText> load_texts(const std::string& argument, Languages& languages,
                                   const LoadOptions& options) {
  Plan plan = plan_corpus(argument, languages, options);
  std::vector<SourceText> texts = read_texts(argument, plan, options);
  tell_of_passed_over(argument, plan, options);
  return texts;
}

std::string read_source(const fs::path& path, const std::string& source_encoding) {
  return text_of(plan_file(path, nullptr), source_encoding);
}

SourceFile load_file(const fs::path& path, Languages& languages, const LoadOptions& options) {
  const PlannedFile file = plan_lone_file(path, languages, options);
  SourceFile parsed = parse_file(file.uri, text_of(file, options.source_encoding), *file.language);
  UnclosedFiles unclosed;
  unclosed.add(parsed);
  unclosed.tell(path.native(), options);
  return parsed;
}

}  // namespace locbench
