// The layouts that `heap` prices, and the corpus that it sizes and times them on.
#pragma once

#include "harness/cli/inputs.hpp"
#include "harness/heap/findings.hpp"
#include "harness/measure/engine/plan.hpp"
#include "harness/runtimes/modules.hpp"

namespace locbench {

struct LayoutOptions {
  /// The files that they name.
  Names inputs() const;

  Names names;
  Names scenarios;
  std::optional<std::string> corpus;
  ReadingOptions reading;
  uint32_t rounds = 0;
  Names probes;
};

class HeapLayouts {
 public:
  /// Throws InputError for a wrong option, before any program has run.
  HeapLayouts(LayoutOptions options, const Outputs& outputs, std::chrono::seconds time_limit);

  /// The layouts to price, and the lines of the corpus.
  void add_to(HeapQuestions& asked, Runtime runtime);
  /// Adds the layouts' facts and times, and the prices of those that only V8 can measure.
  void measure(const HeapFindings& found, Results& results);

 private:
  RunPlan plan_for(const Names& layouts, const Names& meters) const;
  /// For counting lines, which needs no lexer.
  LoadOptions any_text();
  Corpus load(Results& results);
  void time_natively(RunPlan plan, Results& results);
  void run_modules(const HeapFindings& found, Results& results);

  LayoutOptions options_;
  std::chrono::seconds time_limit_;
  std::vector<Scenario> scenarios_;
  ModuleChoice modules_;
  Probes probes_;
  Languages languages_;
  LoadOptions loading_;
};

}  // namespace locbench
