// A corpus: source files with the tokens and the tree that every layout must be fed. Nothing
// changes it once it is made, and a file's address is stable.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "layouts/records.hpp"

namespace locbench {

/// Bad usage or input. The message is one line with the file, the place, the cause and the remedy.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// UTF-8 followed by zero bytes, so that the lexer can load whole vectors near the end.
class PaddedText {
 public:
  static constexpr size_t padding = 64;

  explicit PaddedText(std::string text = {}) : bytes_(std::move(text)) {
    bytes_.append(padding, '\0');
  }

  std::string_view view() const { return {bytes_.data(), bytes_.size() - padding}; }

 private:
  std::string bytes_;
};

/// It moves and is never copied: the nodes' named children are views of `named`.
struct SourceFile {
  SourceFile() = default;
  SourceFile(SourceFile&&) = default;
  SourceFile& operator=(SourceFile&&) = default;

  /// Relative to the corpus, with forward slashes.
  Uri uri;
  PaddedText text;
  const Language* language = nullptr;
  std::vector<TokenRecord> tokens;
  /// In post-order. There is always a root, and it is last.
  std::vector<NodeRecord> nodes;
  std::vector<NamedChild> named;
  /// The text ends inside a comment, a string or JSX, which may have swallowed code.
  bool ends_unclosed = false;
  /// Only a tape has these: the nodes that are the root of a type, and the tokens that are a whole
  /// one. Ascending.
  std::vector<NodeId> type_nodes;
  std::vector<TokenId> type_tokens;
};

/// A file's size for sizing samples: its items, or more for a large file of few and long tokens.
inline uint64_t weight_of(const SourceFile& file) {
  constexpr uint64_t bytes_per_item = 32;
  constexpr uint64_t small_file = 64 << 10;
  const uint64_t bytes = file.text.view().size();
  return std::max<uint64_t>(file.tokens.size() + file.nodes.size(),
                            bytes > small_file ? bytes / bytes_per_item : 0);
}

struct Tape;

struct Corpus {
  std::string name;
  /// One line on what it is. It holds no path of the machine.
  std::string description;
  bool generated = false;
  /// The records are not what the lexer and parser make of the text, so a build replays them.
  bool replayed = false;
  /// Null unless it was read from one.
  std::shared_ptr<const Tape> tape;
  /// Of the URIs and texts, and of a tape's records.
  std::string digest;
  uint64_t bytes = 0;
  uint64_t lines = 0;
  uint64_t tokens = 0;
  uint64_t nodes = 0;
  std::vector<SourceFile> files;
};

}  // namespace locbench
