// The built-in front end beside a real parser, on the same text. docs/corpora.md has the rules.
#pragma once

#include <cstdint>

#include "corpora/front_end/languages.hpp"
#include "corpora/input/load.hpp"
#include "harness/results/row.hpp"

namespace locbench {

struct ParserTally {
  int64_t tokens = 0;
  int64_t nodes = 0;
  /// Of the deepest node, where the root is 1.
  int64_t depth = 0;
  int64_t error_bytes = 0;
  /// Tokens that are empty or blank, and the further pieces of a string or a template.
  int64_t set_aside = 0;
  /// Of the others, those whose two boundaries the other parser doesn't have.
  int64_t unmatched = 0;
};

struct Agreement {
  ParserTally real;
  ParserTally built_in;

  void add(const SourceFile& taped, const SourceFile& ours);
};

/// Adds the rows of both parsers on the tape's files, and gives their table.
std::string add_agreement(const Corpus& tape, const LoadOptions& loading,
                          const Languages& languages, std::vector<Row>& rows);

}  // namespace locbench
