// The commands of the gate: check, compare and csv.
#include "harness/results/gate/gate.hpp"

#include "corpora/corpus.hpp"
#include "corpora/json/document.hpp"
#include "harness/cli/commands.hpp"
#include "harness/results/output_file.hpp"
#include "harness/results/reader.hpp"

namespace locbench {
namespace {

using namespace gate;

constexpr const char* check_examples = R"(Examples:
  locbench check rules.json results.json
  locbench check rules.json results.json --strict --junit check.xml
  locbench check rules.json results.json --markdown "$GITHUB_STEP_SUMMARY"

A rules file:
  {"schema": 1, "rules": [{"name": "saves two thirds", "subject": "pos-end-source",
    "metric": "retained_bytes", "relative_to": "object-tree", "max": 0.34}]}

Exit status: 0 passed, 2 bad usage or input, 3 a rule failed. See docs/ci.md.)";

constexpr const char* compare_examples = R"(Examples:
  locbench compare base.json head.json
  locbench compare base.json head.json --threshold retained_bytes=2% --threshold allocations=10
  locbench compare base.json head.json --threshold time=10% --markdown "$GITHUB_STEP_SUMMARY"

Groups and their defaults: exact=0, instructions=0.5%, time=5%, noisy=10%.
The results of two heap snapshots compare whatever their names, with thresholds of their own.
Exit status: 0 passed, 2 bad usage or input, 3 a regression. See docs/ci.md.)";

constexpr const char* csv_examples = R"(Examples:
  locbench csv results.json -o results.csv
  locbench csv results.json | grep bytes_per_item)";

struct Arguments {
  std::string rules;
  std::string old;
  std::string results;
  std::optional<std::string> markdown;
  std::optional<std::string> junit;
  std::optional<std::string> csv;
  bool force = false;
  bool strict = false;
  CompareOptions compare;
};

Measurements results_in(const std::string& path) {
  if (path.ends_with(".heapsnapshot")) {
    throw InputError(path +
                     ": this is a snapshot; give the results that `locbench heap -o` writes");
  }
  return Measurements(read_results(text_of_file(path), path));
}

/// The files come first: a reader that closes standard output early ends the process.
int deliver(const Findings& findings, const Outputs& outputs) {
  outputs.write(Holds::markdown, to_markdown(findings));
  outputs.write(Holds::junit, to_junit(findings));
  outputs.print(to_text(findings));
  return findings.count(Outcome::failed) > 0 ? exit_gate_failed : 0;
}

Outputs outputs_of(const Arguments& arguments) {
  Outputs outputs(arguments.force, {arguments.rules, arguments.old, arguments.results});
  outputs.add("--markdown", arguments.markdown, Holds::markdown);
  outputs.add("--junit", arguments.junit, Holds::junit);
  return outputs;
}

int run_check(const Arguments& arguments) {
  const Outputs outputs = outputs_of(arguments);
  const std::vector<Rule> rules = read_rules(text_of_file(arguments.rules), arguments.rules);
  return deliver(check(rules, results_in(arguments.results), arguments.strict), outputs);
}

int run_compare(const Arguments& arguments) {
  const Outputs outputs = outputs_of(arguments);
  const Measurements old = results_in(arguments.old);
  return deliver(compare(old, results_in(arguments.results), arguments.compare), outputs);
}

int run_csv(const Arguments& arguments) {
  Outputs outputs = outputs_of(arguments);
  outputs.add("-o", arguments.csv.value_or("-"), Holds::csv);
  outputs.write(Holds::csv, to_csv(results_in(arguments.results)));
  return 0;
}

Option markdown_option(Arguments& arguments) {
  return {"--markdown", &arguments.markdown, "Also write a job summary; - is standard output",
          "FILE"};
}

Option junit_option(Arguments& arguments) {
  return {"--junit", &arguments.junit, "Also write JUnit XML; - is standard output", "FILE"};
}

}  // namespace

Subcommand check_command() {
  const auto own = std::make_shared<Arguments>();
  return {"check",
          "Hold results against design rules",
          check_examples,
          {{"RULES", &own->rules, "The design rules", "", true},
           {"RESULTS", &own->results, "A file that `run -o` wrote", "", true},
           {"--strict", &own->strict, "Fail a rule whose interval straddles its bound"},
           markdown_option(*own),
           junit_option(*own),
           force_option(own->force)},
          [own] { return run_check(*own); }};
}

Subcommand compare_command() {
  const auto own = std::make_shared<Arguments>();
  return {
      "compare",
      "Show what changed between two results",
      compare_examples,
      {{"OLD", &own->old, "The results before the change", "", true},
       {"NEW", &own->results, "The results after it", "", true},
       {"--threshold", Option::List{&own->compare.thresholds},
        "The rise that passes, for a metric or a group; may repeat", "METRIC=N[%]"},
       {"--allow-vanished", &own->compare.allow_vanished, "Report what NEW lacks, without failing"},
       {"--all", &own->compare.all, "Show every row, changed or not"},
       markdown_option(*own),
       junit_option(*own),
       force_option(own->force)},
      [own] { return run_compare(*own); }};
}

Subcommand csv_command() {
  const auto own = std::make_shared<Arguments>();
  return {"csv",
          "Write results as CSV",
          csv_examples,
          {{"RESULTS", &own->results, "A file that `run -o` wrote", "", true},
           {"-o,--output", &own->csv, "Instead of standard output", "FILE"},
           force_option(own->force)},
          [own] { return run_csv(*own); }};
}

}  // namespace locbench
