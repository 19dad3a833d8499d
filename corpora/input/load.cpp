#include "corpora/input/load.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <istream>
#include <memory>
#include <optional>
#include <set>
#include <system_error>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <strings.h>
#include <unistd.h>

#include "corpora/front_end/front_end.hpp"
#include "corpora/front_end/languages.hpp"
#include "corpora/input/digest.hpp"
#include "corpora/input/encoding.hpp"
#include "corpora/input/plan.hpp"
#include "corpora/json/input_file.hpp"
#include "corpora/tape/reader.hpp"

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

/// With a zero byte after each URI and each text. A tape's records follow as whole numbers.
std::string digest_of(const Corpus& corpus) {
  Fnv1a hash;
  const auto add_span = [&](Span span, uint64_t more) {
    for (const uint64_t value : {uint64_t{raw(span.start)}, uint64_t{raw(span.end)}, more})
      hash.add(value);
  };
  for (const auto& file : corpus.files) {
    for (const std::string_view part : {std::string_view(file.uri), file.text.view()}) {
      hash.add(part);
      hash.add(0);
    }
    if (!corpus.tape) continue;
    for (const TokenRecord& token : file.tokens) add_span(token.span, token.synthetic ? 1 : 0);
    for (const NodeRecord& node : file.nodes) {
      add_span(node.span, uint64_t{node.descendants} * 2 + (node.synthetic ? 1 : 0));
      for (const NamedChild& child : node.named) add_span(child.span, child.required ? 1 : 0);
    }
    for (const NodeId node : file.type_nodes) hash.add(raw(node));
    for (const TokenId token : file.type_tokens) hash.add(raw(token));
  }
  return hash.hex();
}

void add_totals(Corpus& corpus) {
  for (const SourceFile& file : corpus.files) {
    corpus.bytes += file.text.view().size();
    corpus.lines += count_lines(file.text.view());
    corpus.tokens += file.tokens.size();
    corpus.nodes += file.nodes.size();
  }
  corpus.digest = digest_of(corpus);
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
    warn(options, fmt::format("{}: passed over {}", printable(argument), passed));
  }
}

/// It doesn't open the file, which would end a pipe's writer.
void check_tape(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error || access(path.c_str(), R_OK) != 0) {
    throw BadFile(path, "", std::generic_category().message(errno) + "; check the path");
  }
  if (!fs::is_regular_file(status) && !fs::is_fifo(status)) {
    throw BadFile(path, "", "not a regular file or a pipe; write the tape to one");
  }
}

/// Why the tape gives the host no location to store, and the remedy. Empty if it gives some.
std::string_view lack_of(const Corpus& corpus, bool keeps_tokens) {
  const Tape& tape = *corpus.tape;
  if (corpus.files.empty()) return "the corpus is empty: no files; check the tape and --exclude";
  if (!tape.locates_tokens && !tape.locates_nodes) {
    return R"(no token or node has a location; give each its "start" and "end")";
  }
  if (keeps_tokens && !tape.locates_tokens) {
    return "no token has a location; add a line for each token, or, if your compiler drops them, "
           R"(use `run` with --keep nodes or a description with "token": null)";
  }
  if (!keeps_tokens && (!tape.locates_nodes || corpus.tokens == 0)) {
    return R"(tokens are dropped, and no node covers any text; give nodes their "start" and "end")";
  }
  return "";
}

Corpus load_tape(const fs::path& path, const LoadOptions& options) {
  check_tape(path);
  InputFile input(path);
  std::istream lines(&input);
  lines.exceptions(std::ios::badbit);
  const auto read = [&](const std::string& file) {
    const fs::path source = is_piped(path) ? fs::path(file) : path.parent_path() / file;
    options.before_reading(source);
    return read_source(source, options.source_encoding);
  };
  const Exclusions exclusions(options.exclude, {}, options.on_excluded);
  const auto excluded = [&](const Uri& uri) { return exclusions.matches(uri); };
  Corpus corpus = read_tape(lines, {printable(path.native()), longest_tape_line, options.trivia,
                                    read, excluded, options.keeps_tokens});
  corpus.name = last_component(without_gz(path));
  const std::string& parser = corpus.tape->parser;
  corpus.description = fmt::format("A tape of {}", parser.empty() ? "a real parser" : parser);
  add_totals(corpus);
  if (const std::string_view lack = lack_of(corpus, options.keeps_tokens); !lack.empty()) {
    throw InputError(fmt::format("{}: {}", printable(path.native()), lack));
  }
  if (const uint64_t added = corpus.tape->changes.added_tokens; added > 0) {
    warn(options, fmt::format("{}: it has no tokens, so {} were added at its nodes' boundaries. "
                              "The host drops them, but they count as items",
                              printable(path.native()), added));
  }
  if (const uint64_t trivia = corpus.tape->changes.trivia_left_out; trivia > 0) {
    warn(options,
         fmt::format("{}: {} of its {} tokens are trivia, and are left out. If your compiler keeps "
                     "them, savings "
                     "will come out too low; add --trivia",
                     printable(path.native()), trivia, trivia + corpus.tokens));
  }
  return corpus;
}

}  // namespace

uint64_t count_lines(std::string_view text) {
  text.remove_prefix(byte_order_mark_size(text));
  if (text.empty()) return 0;
  uint64_t lines = 1;
  for (size_t at = 0; at + 1 < text.size(); ++at) {
    lines += text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n');
  }
  return lines;
}

bool has_tape_name(std::string_view argument) {
  constexpr std::string_view ending = ".tape.jsonl";
  const std::string name = without_gz(argument);
  return name.size() >= ending.size() &&
         strcasecmp(&name[name.size() - ending.size()], ending.data()) == 0;
}

bool is_piped(const fs::path& path) {
  std::error_code missing;
  return path == "/dev/stdin" || (!path.has_extension() && fs::is_fifo(path, missing));
}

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
  warn(options,
       fmt::format(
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
