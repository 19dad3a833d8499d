// Reads a tape: the tokens and the tree of a real parser. docs/corpora.md describes the format.
#pragma once

#include <cstdint>
#include <functional>
#include <istream>
#include <string>

#include "corpora/corpus.hpp"
#include "corpora/front_end/language.hpp"
#include "corpora/tape/changes.hpp"

namespace locbench {

inline constexpr uint64_t longest_tape_line = 256 << 20;

/// What a tape has besides its files.
struct Tape {
  /// Names the kinds. No lexer can use it.
  Language language;
  /// As the first line names it, if it does.
  std::string parser;
  /// By ChildName.
  std::vector<std::string> child_names;
  TapeChanges changes;
  /// Whether the tape itself gives any of them a location.
  bool locates_tokens = false;
  bool locates_nodes = false;
};

struct TapeOptions {
  /// For messages.
  std::string name;
  /// Of the whole tape, or at least that of its longest line.
  uint64_t size = 0;
  bool trivia = false;
  /// The text of a file that the tape only names. It may throw InputError.
  std::function<std::string(const std::string& path)> read;
  std::function<bool(const Uri&)> excluded = [](const Uri&) { return false; };
  /// If not, a tape that locates no token gets tokens at its nodes' boundaries.
  bool keeps_tokens = true;
};

/// Gives a corpus its `files` and its `tape`. Throws an InputError that names the line.
Corpus read_tape(std::istream& lines, const TapeOptions& options);

}  // namespace locbench
