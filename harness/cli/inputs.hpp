// The options by which several commands name their inputs and their output, and what they mean.
#pragma once

#include <set>

#include "corpora/front_end/languages.hpp"
#include "corpora/input/load.hpp"
#include "harness/cli/commands.hpp"
#include "harness/results/output_file.hpp"
#include "harness/runtimes/modelling.hpp"

namespace locbench {

/// How source files are read and counted.
struct ReadingOptions {
  std::string language;
  std::string encoding = "utf-16";
  std::string source_encoding;
  bool trivia = false;
  Names exclude;
  bool no_ignore = false;
  /// The globs that have matched something, in any corpus.
  std::shared_ptr<std::set<std::string>> matched = std::make_shared<std::set<std::string>>();

  Option language_option();
  Option encoding_option();
  Option source_encoding_option();
  Option trivia_option();
  Option exclude_option();
  Option no_ignore_option();

  Encoding chosen_encoding() const;
  /// No file that is read may be among `outputs`, which outlives the result.
  LoadOptions load_options(Languages& languages, const Outputs* outputs = nullptr) const;
  /// Call it once all corpora are read.
  void tell_of_unmatched_globs() const;
};

Option results_option(std::optional<std::string>& path);
Option probes_option(Names& files);

/// The reference run's, and then those of the files.
Probes read_probes(const Names& files);

}  // namespace locbench
