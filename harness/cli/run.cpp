#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/cli/run_options.hpp"
#include "harness/measure/engine/engine.hpp"
#include "harness/measure/engine/passes.hpp"
#include "harness/measure/engine/reexec.hpp"
#include "harness/measure/meters/stopwatch.hpp"
#include "harness/results/table.hpp"

namespace locbench {
namespace {

constexpr const char* run_examples = R"(Examples:
  locbench run                                     the default corpora
  locbench run src --compiler mine.json -o r.json  for advice; then `locbench report r.json -o out`
  locbench run src --exclude '*.min.js' -o r.json
  locbench run src --layouts object-tree,succinct --scenarios all
  locbench run src --layouts all --meters heap --keep nodes --host objects
  locbench run src --meters heap,instructions      figures that repeat exactly, for CI
  locbench run src --meters heap,heaptrack --allocators glibc,jemalloc --classes
  locbench run app.tape.jsonl --runtimes v8,jvm    your parser's tree, on your runtime
  locbench run src --layouts ./mine.mjs            your JavaScript layout beside ours, on Node
  locbench run src --studies indexes --indexes all
  locbench run src --studies retention,types       what a server retains, and shared types
  locbench run src --language my.json --source-encoding latin1)";

Outputs outputs_of(const RunOptions& options, const RunPlan& plan) {
  Names inputs = options.modules.own_paths();
  inputs.push_back(options.compiler.value_or(""));
  std::ranges::copy(options.probes, std::back_inserter(inputs));
  std::ranges::copy_if(options.corpora, std::back_inserter(inputs), is_tape);
  for (const Study* study : plan.studies) {
    for (const Option& option : study->options) {
      if (option.value_name == "FILE") inputs.push_back(*std::get<std::string*>(option.target));
    }
  }
  Outputs outputs(options.force, inputs);
  outputs.add("-o", options.output, Holds::results);
  outputs.add("--tables", options.tables, Holds::tables);
  for (const Study* study : plan.studies) {
    if (study->add_outputs) study->add_outputs(outputs);
    if (plan.meters.heaptrack) {
      outputs.add_folder("--traces", plan.traces, trace_names(study->name), Holds::trace);
    }
  }
  return outputs;
}

int run(RunOptions options) {
  Command again = options.arguments;
  again.insert(again.begin(), own_program());
  ignore_benchmark_environment(again);
  Run run{plan_of(options), options.corpora};
  RunPlan& plan = run.plan;
  run.runtimes = choose_many<Runtime>("runtime", options.runtimes, runtime_names);
  run.is_brief = options.tables.has_value();
  const std::optional<Channel> parent = reexec_channel();
  // Only the parent writes to the outputs that it has checked.
  const Outputs outputs = parent ? Outputs(false, {}) : outputs_of(options, plan);
  Results results{.context = context_of(options, plan), .subjects = subject_facts(plan)};
  if (plan.compiler) results.compiler = plan.compiler->json;
  for (const Study* study : plan.studies) {
    if (study->read_options) study->read_options(options.corpora.size(), results.context);
  }
  run.v8 = v8_plan_of(options, plan, run.runtimes);
  Languages languages(options.reading.trivia);
  run.loading = options.reading.load_options(languages, &outputs);
  run.loading.seed = plan.seed;
  run.loading.keeps_tokens = plan.settings.keeps_tokens;
  if (parent) return serve(*parent, run, languages), 0;
  if (!run.runtimes.empty()) run.probes = read_probes(options.probes);
  measure(run, languages, results);
  options.reading.tell_of_unmatched_globs();
  // The file first: it must not wait for whoever reads the table.
  outputs.write(Holds::results, to_json(results));
  const std::string text = to_tables(results, options.classes).append(tables_ending);
  outputs.write(Holds::tables, text);
  if (!options.tables) outputs.print(text);
  return tell_of_failures(results.rows);
}

}  // namespace

Subcommand run_command(const Names& arguments) {
  using List = Option::List;
  const auto own = std::make_shared<RunOptions>(RunOptions{.arguments = arguments});
  std::vector<std::string_view> studies;
  for (const Study& study : all_studies()) studies.push_back(study.name);
  std::vector<Option> options{
      {"CORPUS", &own->corpora, "Files, folders, tapes or names from `list corpora`"},
      results_option(own->output),
      force_option(own->force),
      {"--compiler", &own->compiler,
       "A description of your compiler, or a name from `list compilers`. It sets --keep, --host, "
       "--trivia and the scenario, and is stored for `report`",
       "FILE|PRESET"},
      {"--tables", &own->tables, "Write the tables to this file, and don't print them"},
      {"--studies", List{&own->selection.studies},
       fmt::format("{}, or all. Default: {}", fmt::join(studies, ", "), studies[0])},
      {"--layouts", List{&own->selection.layouts},
       "Names from `list layouts` or `list studies`, all, or the path of a JavaScript module"},
      {"--indexes", List{&own->selection.indexes}, "Names from `list indexes`, or all"},
      {"--meters", List{&own->selection.meters},
       "heap and time (the default), resident, instructions, heaptrack, or all"},
      {"--allocators", List{&own->allocators}, "glibc (the default), jemalloc, or all"},
      {"--runtimes", List{&own->runtimes},
       fmt::format("Also model bytes on {}, or all. Naming one of the first two also times the "
                   "JavaScript layouts there",
                   fmt::join(runtime_names, ", "))},
      probes_option(own->probes),
      {"--traces", &own->traces,
       "The folder for heaptrack's traces. Default: `traces` beside the results", "DIR"},
      {"--classes", &own->classes, "Also print the bytes by class of object"},
      {"--keep", &own->keep,
       "What the host keeps after parsing: tokens+nodes (the default) or nodes"},
      {"--host", &own->host, "How the host holds its items: arrays (the default) or objects"},
      own->reading.language_option(),
      own->reading.encoding_option(),
      own->reading.source_encoding_option(),
      own->reading.trivia_option(),
      own->reading.exclude_option(),
      own->reading.no_ignore_option(),
      {"--quick", &own->quick,
       "After the first corpus, time only the scenarios. Don't time line indexes by size of file"},
      {"--seed", &own->seed, "For queries and generated corpora", "UINT"},
      {"--rounds", Option::Number{&own->rounds, fewest_rounds, 10000},
       "Timed rounds. Default: 10 to 40, as time allows"},
      {"--time-limit", Option::Number{&own->time_limit, 1, 1000000},
       "Seconds after which a subject counts as hung"}};
  for (const Study& study : all_studies())
    std::ranges::copy(study.options, std::back_inserter(options));
  return {"run", "Measure, print a table and write results", run_examples, options,
          [own] { return run(*own); }};
}

}  // namespace locbench
