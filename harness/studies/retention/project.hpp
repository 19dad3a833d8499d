// The files that an editor works on, and what a build system would know of them.
//
// Names resolve by their spelling. One that a declaration names is visible from that file on, and
// the first in the order of the files wins. Any other name is local to its top-level statement, and
// means its first use there. A file depends on those that declare the names in it.
#pragma once

#include <array>
#include <compare>
#include <deque>
#include <unordered_map>
#include <vector>

#include "corpora/corpus.hpp"
#include "harness/studies/retention/parse_store.hpp"

namespace locbench {

inline uint64_t items_of(const SourceFile& file) { return file.tokens.size() + file.nodes.size(); }

/// With empty lines at the top, which move every location and change no name. A file that is
/// `replayed` has its records moved, and any other is lexed and parsed again.
SourceFile with_lines_added(const SourceFile& file, uint32_t lines, bool replayed);

/// The start of a source file, whose `weight_of` is about `items` or less.
SourceFile head_of(const SourceFile& file, uint64_t items);

/// A name token, by its place among the names of its file, which no edit changes.
struct Declaration {
  uint32_t file : 31 = 0;
  uint32_t local : 1 = 0;
  uint32_t name = 0;

  uint64_t key() const { return uint64_t{file} << 33 | uint64_t{local} << 32 | name; }
};

/// The place among `names` of the first that is not before `token`.
uint32_t place_among(std::span<const NameToken> names, TokenId token);

class Project {
 public:
  struct Version {
    const SourceFile* source = nullptr;
    std::vector<NameToken> names;
  };
  struct File {
    /// As in the corpus, and with a line added once `allow_edits` has been called.
    std::array<Version, 2> versions;
    std::vector<uint32_t> dependencies;
    std::vector<uint32_t> dependents;
  };

  /// The whole corpus if it has at most `most_items`. Else consecutive files from a seeded start,
  /// none of which has over an eighth of that; or, for want of such, the starts of its first files.
  /// A tape's files can't be cut, so there may be none.
  Project(const Corpus& corpus, uint64_t most_items, uint64_t seed);

  void allow_edits(uint32_t file);

  /// Calls `visit` with the place among `names` of each that a declaration names.
  void for_each_declared(const SourceFile& source, std::span<const NameToken> names,
                         auto visit) const {
    for (const NodeRecord& node : source.nodes) {
      if (node.kind >= declaring_.size() || !declaring_[node.kind]) continue;
      for (const NamedChild& child : node.named) {
        if (child.name != name_child_ || !child.present()) continue;
        const uint32_t place = place_among(names, child.tokens.last());
        if (place < names.size() && names[place].token == child.tokens.last()) visit(place);
      }
    }
  }

  /// The first declaration of each symbol that has one. No server sees it.
  std::unordered_map<uint32_t, Declaration> declarations;
  std::vector<File> files;
  uint64_t items = 0;
  const bool replayed;

 private:
  void choose_files(const Corpus& corpus, uint64_t most_items, uint64_t seed);
  void add(const SourceFile& source);
  void learn_kinds(const Corpus& corpus);
  void link();

  std::deque<SourceFile> made_;
  /// By a node's kind.
  std::vector<bool> declaring_;
  ChildName name_child_{};
};

/// Where each top-level statement ends, ascending. The tokens before one belong to it.
std::vector<TokenId> statement_ends(const SourceFile& source);

}  // namespace locbench
