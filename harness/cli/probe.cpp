#include "harness/runtimes/probe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/cli/inputs.hpp"
#include "harness/cli/selection.hpp"
#include "harness/measure/context.hpp"
#include "harness/measure/engine/engine.hpp"
#include "harness/results/output_file.hpp"
#include "harness/results/table.hpp"
#include "harness/runtimes/modules.hpp"

namespace locbench {
namespace {

struct ProbeOptions {
  Names runtimes;
  std::optional<std::string> output;
  bool force = false;
  Selection selection{.studies = {"spans"}};
  Names scenarios;
  std::string corpus = "vox-generated";
  ReadingOptions reading;
  uint32_t items = 500000;
  uint32_t rounds = 12;
  uint32_t time_limit = 600;
};

int probe(ProbeOptions options) {
  const auto runtimes = choose_many<Runtime>("runtime", options.runtimes, runtime_names);
  const ModuleChoice modules(options.selection.layouts);
  if (options.selection.layouts.empty()) options.selection.layouts = {"all"};
  const auto scenarios = choose_many<Scenario>("scenario", options.scenarios, scenario_names);
  if ((modules.needs_v8() || !scenarios.empty()) && !is_v8(runtimes[0])) {
    throw InputError("JavaScript layouts and --scenarios need the runtime v8 or v8-compressed");
  }
  const RunPlan chosen = choose_plan(options.selection);
  if (chosen.meters.instructions || chosen.meters.heaptrack) {
    throw InputError("a probe has the meters heap and time");
  }
  for (const Runtime runtime : runtimes) program_of(runtime);
  Languages languages;
  Names inputs = modules.own_paths();
  if (is_tape(options.corpus)) inputs.push_back(options.corpus);
  Outputs outputs(options.force, inputs);
  outputs.add("-o", options.output, Holds::results);
  Corpus corpus =
      load_corpus(options.corpus, languages, options.reading.load_options(languages, &outputs));
  ProbePlan plan{.layouts = chosen.subjects_of(*chosen.studies[0]),
                 .items = options.items,
                 .rounds = options.rounds,
                 .timed = chosen.meters.time,
                 .time_limit = std::chrono::seconds(options.time_limit)};
  std::erase_if(plan.layouts, [](const Subject* subject) { return subject->peer != nullptr; });

  Results results{.context = machine_context()};
  results.corpora.push_back({.name = std::string(probe_corpus),
                             .description = "Tokens and nodes in equal numbers, with each layout's "
                                            "shape and none of its side tables",
                             .generated = true,
                             .digest = fmt::format("{} items", options.items),
                             .tokens = options.items - options.items / 2,
                             .nodes = options.items / 2});
  ModulePlan module_plan = modules.plan();
  module_plan.times_steps = plan.timed;
  module_plan.scenarios = scenarios;
  module_plan.least_items = options.items;
  module_plan.rounds = options.rounds;
  module_plan.time_limit = plan.time_limit;
  const bool with_modules = plan.timed || modules.needs_v8() || !scenarios.empty();
  if (with_modules && is_v8(runtimes[0])) add_corpus(results, corpus);
  for (const Subject* subject : plan.layouts)
    results.subjects.push_back({"spans", subject->about, true});
  for (const Runtime runtime : runtimes) {
    fmt::print(stderr, "probe {}: building\n", runtime_names[raw(runtime)]);
    const std::vector<Row> rows = probed_rows(runtime, plan);
    results.rows.insert(results.rows.end(), rows.begin(), rows.end());
    if (with_modules && is_v8(runtime)) add_modules(results, runtime, corpus, module_plan, true);
  }
  outputs.write(Holds::results, to_json(results));
  outputs.print(to_tables(results));
  return tell_of_failures(results.rows);
}

}  // namespace

Subcommand probe_command() {
  const auto own = std::make_shared<ProbeOptions>();
  return {"probe",
          "Measure layouts on a real runtime",
          R"(Examples:
  locbench probe v8 --corpus src -o probe.json
  locbench probe v8,v8-compressed --corpus src --scenarios all --layouts ./mine.mjs
  locbench probe all --layouts all --meters heap)",
          {{"RUNTIME", Option::List{&own->runtimes},
            fmt::format("{}, or all", fmt::join(runtime_names, ", ")), "", true},
           results_option(own->output),
           force_option(own->force),
           {"--layouts", Option::List{&own->selection.layouts},
            "Names from `list layouts` or `list modules`, or the path of a JavaScript module. "
            "Default: all"},
           {"--scenarios", Option::List{&own->scenarios},
            "On V8, also time compile, sourcemap, editor, or all"},
           {"--meters", Option::List{&own->selection.meters}, "heap, and time (the default)"},
           {"--corpus", &own->corpus, "The source that the JavaScript layouts are measured on"},
           own->reading.no_ignore_option(),
           {"--items", Option::Number{&own->items, 100000, 5000000}, "How many to build"},
           {"--rounds", Option::Number{&own->rounds, fewest_rounds, 10000}, "Timed rounds"},
           {"--time-limit", Option::Number{&own->time_limit, 1, 1000000},
            "Seconds after which a runtime counts as hung"}},
          [own] { return probe(*own); }};
}

}  // namespace locbench
