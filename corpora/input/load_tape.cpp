#include "corpora/input/load_tape.hpp"

#include <cerrno>
#include <istream>
#include <system_error>

#include <fmt/format.h>
#include <strings.h>
#include <unistd.h>

#include "corpora/input/encoding.hpp"
#include "corpora/input/plan.hpp"
#include "corpora/input/totals.hpp"
#include "corpora/json/input_file.hpp"
#include "corpora/tape/reader.hpp"

namespace locbench {

namespace fs = std::filesystem;

namespace {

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

}  // namespace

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

void check_tape(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error || access(path.c_str(), R_OK) != 0) {
    const std::string cause = std::generic_category().message(errno);
    throw InputError(fmt::format("{}: {}; check the path", printable(path.native()), cause));
  }
  if (!fs::is_regular_file(status) && !fs::is_fifo(status)) {
    throw InputError(fmt::format("{}: not a regular file or a pipe; write the tape to one",
                                 printable(path.native())));
  }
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
    options.warn(
        fmt::format("{}: it has no tokens, so {} were added at its nodes' boundaries. "
                    "The host drops them, but they count as items",
                    printable(path.native()), added));
  }
  if (const uint64_t trivia = corpus.tape->changes.trivia_left_out; trivia > 0) {
    options.warn(
        fmt::format("{}: {} of its {} tokens are trivia, and are left out. If your compiler keeps "
                    "them, savings "
                    "will come out too low; add --trivia",
                    printable(path.native()), trivia, trivia + corpus.tokens));
  }
  return corpus;
}

}  // namespace locbench
