// Results: one flat shape for every study. docs/results.md describes the file.
#pragma once

#include <cstdint>
#include <vector>

#include "corpora/corpus.hpp"
#include "harness/results/row.hpp"
#include "layouts/about.hpp"

namespace locbench {

/// The last entry of each histogram also counts all beyond it.
struct Profile {
  using Histogram = std::vector<uint64_t>;

  /// Lines by the tokens that start on them, in Vox's 64 buckets.
  Histogram tokens_per_line = Histogram(64);
  /// Items by the bits of their width in bytes: 0, 1, 2 to 3, 4 to 7, and so on.
  Histogram token_widths = Histogram(18);
  Histogram node_widths = Histogram(18);
  /// Nodes by their depth, which is 0 at the root, and by their children.
  Histogram depths = Histogram(64);
  Histogram children = Histogram(17);
  uint64_t deepest = 0;
  uint64_t non_ascii_bytes = 0;
  /// In bytes, without its end.
  uint64_t longest_line = 0;
};

Profile profile_of(const Corpus& corpus);

struct CorpusFacts {
  std::string name;
  std::string description;
  bool generated = false;
  std::string digest;
  uint64_t files = 0;
  uint64_t bytes = 0;
  uint64_t lines = 0;
  uint64_t tokens = 0;
  uint64_t nodes = 0;
  /// Only a tape has these.
  std::vector<std::pair<std::string, uint64_t>> normalised;
  std::optional<Profile> profile;
  /// The number of files in each language. A tape has none.
  std::map<std::string, uint64_t> languages;
  /// The files that end inside a comment, a string or JSX.
  std::vector<std::string> unclosed;

  /// Only a tape has counts of what was normalised.
  bool is_tape() const { return !normalised.empty(); }
};

/// What a span layout adds to a token, or to a node.
struct ItemFacts {
  int64_t bytes = 0;
  int64_t align = 1;
  /// With the objects that it owns, by managed runtime. Empty if the layout declares no shape.
  std::map<std::string, int64_t, std::less<>> managed;
};

struct SpanFacts {
  ItemFacts token;
  ItemFacts node;
  /// The unit of the offsets that it gives: `bytes`, `columns` or `none`.
  std::string offsets;
  bool is_own = false;
  /// Only for a layout that is a JavaScript module and nothing else: its file's name, and the
  /// fields that it adds to an item.
  std::string module;
  std::vector<std::string> fields;
};

struct SubjectFacts {
  std::string study;
  About about;
  /// Whether the file gives the slots of its tokens and nodes.
  bool with_slots = false;
  std::optional<SpanFacts> span;
};

/// The machine, the build and the settings. What is read from a file is all text, as it is spelled.
using Context =
    std::map<std::string,
             std::variant<std::string, uint64_t, double, bool, std::vector<std::string>>>;

struct Results {
  Context context;
  std::vector<CorpusFacts> corpora;
  std::vector<SubjectFacts> subjects;
  std::vector<Row> rows;
  /// The description of the user's compiler as JSON, if the run had one.
  std::string compiler;
  /// If it was read: from where, and each corpus's name here, by that in the file.
  std::string file;
  std::map<std::string, std::string> renamed;

  /// Empty if the context has no such text.
  std::string setting(const std::string& key) const;
};

inline constexpr auto need_names =
    std::to_array<std::pair<std::string_view, bool Needs::*>>({{"text", &Needs::text},
                                                               {"lexer", &Needs::lexer},
                                                               {"file", &Needs::file},
                                                               {"ordinal", &Needs::ordinal},
                                                               {"tokens", &Needs::tokens},
                                                               {"tree", &Needs::tree}});

std::vector<std::string_view> names_of(const Needs& needs);
/// The pointers, words and halves that an item embeds, and then those of each object that it owns.
std::vector<std::array<int, 3>> counts_of(const Shape& shape);

/// A copy that lasts as long as the program, since an `About` only views its text.
std::string_view lasting(const std::string& text);

std::string to_json(const Results& results);

}  // namespace locbench
