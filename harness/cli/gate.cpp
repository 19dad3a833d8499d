// The commands of the gate: check, compare and csv.
#include <cstdio>

#include "corpora/corpus.hpp"
#include "corpora/json/document.hpp"
#include "harness/cli/commands.hpp"
#include "harness/results/gate/check.hpp"
#include "harness/results/gate/compare.hpp"
#include "harness/results/gate/csv.hpp"
#include "harness/results/gate/readers.hpp"
#include "harness/results/output_file.hpp"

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
  bool strict = false;
  CompareOptions compare;
};

/// Before any work, so that bad usage leaves every file as it was.
void check_outputs(const Arguments& arguments) {
  std::vector<std::string> taken{arguments.rules, arguments.old, arguments.results};
  for (const auto& [option, path] : {std::pair{"--markdown", arguments.markdown},
                                     {"--junit", arguments.junit},
                                     {"-o", arguments.csv}}) {
    const OutputFile output(option, path, OutputFile::Holds::text);
    for (const std::string& other : taken) output.protect(other);
    taken.push_back(path.value_or(""));
  }
}

void print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::runtime_error("can't write to standard output");
  }
}

Measurements results_in(const std::string& path) {
  if (path.ends_with(".heapsnapshot")) {
    throw InputError(path +
                     ": this is a snapshot; give the results that `locbench heap -o` writes");
  }
  return read_results(text_of_file(path), path);
}

/// The files come first: a reader that closes standard output early ends the process.
int deliver(const Findings& findings, const Arguments& arguments) {
  if (arguments.markdown) write_whole(*arguments.markdown, to_markdown(findings));
  if (arguments.junit) write_whole(*arguments.junit, to_junit(findings));
  print(to_text(findings));
  return findings.count(Outcome::failed) > 0 ? exit_gate_failed : 0;
}

int run_check(const Arguments& arguments) {
  const std::vector<Rule> rules = read_rules(text_of_file(arguments.rules), arguments.rules);
  return deliver(check(rules, results_in(arguments.results), arguments.strict), arguments);
}

int run_compare(const Arguments& arguments) {
  const Measurements old = results_in(arguments.old);
  return deliver(compare(old, results_in(arguments.results), arguments.compare), arguments);
}

int run_csv(const Arguments& arguments) {
  const std::string text = to_csv(results_in(arguments.results));
  if (arguments.csv) {
    write_whole(*arguments.csv, text);
  } else {
    print(text);
  }
  return 0;
}

Option markdown_option(Arguments& arguments) {
  return {"--markdown", &arguments.markdown, "Also write a job summary", "FILE"};
}

Option junit_option(Arguments& arguments) {
  return {"--junit", &arguments.junit, "Also write JUnit XML", "FILE"};
}

std::function<int()> with_outputs_checked(int (*run)(const Arguments&),
                                          const std::shared_ptr<Arguments>& arguments) {
  return [run, arguments] {
    check_outputs(*arguments);
    return run(*arguments);
  };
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
           junit_option(*own)},
          with_outputs_checked(run_check, own)};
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
       junit_option(*own)},
      with_outputs_checked(run_compare, own)};
}

Subcommand csv_command() {
  const auto own = std::make_shared<Arguments>();
  return {"csv",
          "Write results as CSV",
          csv_examples,
          {{"RESULTS", &own->results, "A file that `run -o` wrote", "", true},
           {"-o,--output", &own->csv, "Instead of standard output", "FILE"}},
          with_outputs_checked(run_csv, own)};
}

}  // namespace locbench
