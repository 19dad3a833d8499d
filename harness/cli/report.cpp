// `locbench report`: gives the results and the advice to the program that draws them.
#include <charconv>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "corpora/json/field.hpp"
#include "harness/advice/cases.hpp"
#include "harness/cli/commands.hpp"
#include "harness/results/reader.hpp"
#include "harness/runtimes/modules.hpp"
#include "harness/runtimes/scripts.hpp"

namespace locbench {
namespace {

struct ReportOptions {
  Names results, mix, requirements;
  std::string output;
  std::optional<std::string> compiler, scenario, budget, slowdown;
  Criteria criteria;
  bool print = false, force = false, data = false;
};

double amount_in(std::string_view option, std::string_view word) {
  double amount = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), amount);
  if (error == std::errc() && end == word.end() && amount >= 0 && amount < 1e15) return amount;
  throw InputError(fmt::format("{}: '{}' is not a number from 0 up", option, word));
}

Criteria criteria_of(ReportOptions options) {
  Criteria& criteria = options.criteria;
  for (Names* words : {&options.mix, &options.requirements}) {
    for (std::string& word : *words) std::erase(word, ' ');
  }
  if (options.compiler) criteria.compiler = read_compiler(*options.compiler);
  if (options.scenario)
    criteria.scenario =
        static_cast<Scenario>(choose("--scenario", *options.scenario, scenario_names));
  if (options.budget) criteria.budget = amount_in("--budget", *options.budget);
  if (options.slowdown) criteria.slowdown = amount_in("--slowdown", *options.slowdown);
  for (const size_t place : choose_many("--require", options.requirements, requirement_names)) {
    criteria.requirements.push_back(requirement_names.at(place));
  }
  if (options.mix.empty()) return criteria;
  criteria.mix["build"] = 1;
  for (const std::string& word : options.mix) {
    const std::string step = word.substr(0, word.find('='));
    choose("step of --mix", step, step_names);
    criteria.mix[step] =
        amount_in("--mix " + step, word.substr(std::min(word.size(), step.size() + 1)));
  }
  if (std::ranges::all_of(criteria.mix, [](const auto& step) { return step.second == 0; })) {
    throw InputError("--mix: it has no work in it; give a step a count above 0");
  }
  return criteria;
}

int report(const ReportOptions& options) {
  if (options.output.empty()) throw InputError("-o: the name is empty; give a folder");
  const Criteria criteria = criteria_of(options);
  Names texts;
  const std::vector<Results> runs = read_runs(options.results, texts);
  for (std::string& text : texts) text.erase(0, text.find('{'));
  const std::string given =
      fmt::format(R"({{"results": [{}], "advice": {}, "baseline": {}, "print": {}, "force": {}}})",
                  fmt::join(texts, ","), advice_for(runs, built_in_layouts(), criteria),
                  json_string(criteria.baseline.empty() ? usual_baseline : criteria.baseline),
                  options.print, options.force);
  if (options.data) return fmt::print("{}", given), 0;
  // Paths need not be UTF-8, so they are arguments: the output, and then the inputs.
  Command command = python_module("locbench_report");
  command.insert(command.end(), {options.output, options.compiler.value_or("")});
  command.insert(command.end(), options.results.begin(), options.results.end());
  const MemoryFile input(given);
  dup2(input.descriptor(), STDIN_FILENO);
  replace_process(command);
}

}  // namespace

Subcommand report_command() {
  const auto own = std::make_shared<ReportOptions>();
  Criteria& criteria = own->criteria;
  return {
      "report",
      "Say which layout to choose, in summary.md, advice.json, report.md and index.html",
      R"(Examples:
  locbench report results.json -o out --print
  locbench report results.json -o out --compiler mine.json
  locbench report results.json -o out --baseline four-ints --scenario editor --require exact,no-text
  locbench report results.json probe.json -o out --runtime v8 --mix ordered=2,random=0.1 --budget 16)",
      {{"RESULTS", &own->results, "From run, probe or heap", "", true},
       {"-o,--output", &own->output, "The folder to write, or - to print summary.md alone", "DIR",
        true},
       {"--compiler", &own->compiler,
        "Your compiler. Default: the one that `run` was given, or else each preset", "FILE|PRESET"},
       {"--print", &own->print, "Also print the answer"},
       {"--baseline", &criteria.baseline, "Your present layout, if not the compiler's"},
       {"--corpus", &criteria.corpus, "The corpus to answer for. Default: the first"},
       {"--runtime", &criteria.runtime, "The runtime to answer for, if not the compiler's"},
       {"--scenario", &own->scenario,
        "compile, sourcemap or editor, if not the compiler's workload"},
       {"--mix",
        Option::List{&own->mix},
        fmt::format("Times per item: {}", fmt::join(step_names, ", ")),
        "STEP=N,...",
        false,
        {"--scenario"}},
       {"--require", Option::List{&own->requirements}, "exact, no-text or no-file"},
       {"--budget", &own->budget, "Choose the fastest within so many bytes an item", "BYTES"},
       {"--slowdown",
        &own->slowdown,
        "How much slower than the present layout the choice may be. Default: 10",
        "PERCENT",
        false,
        {"--budget"}},
       force_option(own->force),
       {"--data", &own->data, "Print what would be drawn, as JSON whose form may change"}},
      [own] { return report(*own); }};
}

}  // namespace locbench
