// Small corpora with what is rare in real code. The conformance suite runs every built-in subject
// on them, and `locbench run` every layout of a user's.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "corpora/front_end/parser.hpp"
#include "harness/measure/oracles/check.hpp"
#include "harness/measure/subjects/built_layout.hpp"

namespace locbench {

/// Each text is a file of JavaScript.
Corpus corpus_of_texts(const std::vector<std::string>& texts, bool trivia = false);

struct EdgeCase {
  using Visit = std::function<void(const Corpus&, const HostSettings&)>;

  /// Completes "the edge case of ...".
  std::string_view name;
  /// Calls its argument with each of the case's corpora, and the settings for it.
  void (*each)(const Visit&);
  /// Its tokens are another parser's, which our lexer can't lex again.
  bool is_tape = false;
};

std::span<const EdgeCase> edge_cases();

/// One corpus of a case, as a job.
class EdgeCaseJob {
 public:
  EdgeCaseJob(const Corpus& corpus, const HostSettings& settings, bool lossy);
  EdgeCaseJob(const EdgeCaseJob&) = delete;
  EdgeCaseJob& operator=(const EdgeCaseJob&) = delete;
  ~EdgeCaseJob() = default;

  /// The first mismatch that `check` reports, with the text withheld unless it is needed.
  std::string mismatch(const Needs& needs, const std::function<void(Checker&)>& check) const;

  /// The same for a layout that has built nothing yet: after a build in stages, and again after a
  /// reparse.
  std::string layout_mismatch(LayoutInstance& layout, const Needs& needs,
                              const std::function<void(Checker&)>& check) const;

  Job job;

 private:
  std::vector<const SourceFile*> files_;
  Parser parser_;
  CheckTerms terms_;
};

}  // namespace locbench
