#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/input/catalogue.hpp"
#include "corpora/input/encoding.hpp"
#include "harness/cli/compiler_option.hpp"
#include "harness/cli/context.hpp"
#include "harness/cli/inputs.hpp"
#include "harness/cli/module_option.hpp"
#include "harness/cli/progress.hpp"
#include "harness/cli/selection.hpp"
#include "harness/cli/tables.hpp"
#include "harness/measure/engine/cross_checks.hpp"
#include "harness/measure/engine/engine.hpp"
#include "harness/measure/engine/reexec.hpp"
#include "harness/measure/meters/callgrind.hpp"
#include "harness/measure/meters/footprint.hpp"
#include "harness/measure/meters/heaptrack.hpp"
#include "harness/measure/meters/site_classes.hpp"
#include "harness/measure/meters/stopwatch.hpp"
#include "harness/results/output_file.hpp"
#include "harness/results/table.hpp"
#include "harness/runtimes/probe.hpp"
#include "harness/studies/spans/own_layouts.hpp"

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

struct RunOptions {
  Names corpora;
  std::optional<std::string> output;
  bool force = false;
  Selection selection;
  Names allocators{"glibc"};
  Names runtimes;
  Names probes;
  std::string traces;
  bool classes = false;
  ReadingOptions reading;
  std::optional<std::string> keep;
  std::optional<std::string> host;
  std::optional<std::string> compiler;
  std::optional<std::string> tables;
  std::string seed = "1";
  uint32_t rounds = 0;
  uint32_t time_limit = 600;
  /// The command line as it was given, after the program's name.
  Names arguments;
  /// What `--layouts` and the description name in JavaScript.
  ModuleChoice modules;
};

constexpr std::array<std::string_view, 2> keep_names{"tokens+nodes", "nodes"};
constexpr std::array<std::string_view, 2> host_names{"arrays", "objects"};

void take_settings(RunOptions& options, const CompilerDescription& compiler) {
  options.keep =
      described_setting("--keep", options.keep, "token", keep_names[compiler.keeps_tokens ? 0 : 1]);
  options.host = described_setting("--host", options.host, "storage",
                                   host_names[compiler.has_objects ? 1 : 0]);
  if (options.reading.trivia && !compiler.trivia) {
    throw InputError(
        "--trivia contradicts the description of the compiler; give it \"trivia\": true");
  }
  options.reading.trivia = compiler.trivia;
  if (!compiler.is_native()) options.runtimes.push_back(compiler.runtime);
  options.modules.add(compiler.present);
}

/// The words of `--scenarios`.
Names named_scenarios(const Study& study) {
  const auto option = std::ranges::find(study.options, "--scenarios", &Option::name);
  return option != study.options.end() ? *std::get<Option::List>(option->target).words : Names{};
}

/// What to measure in JavaScript, and where.
struct V8Plan {
  std::vector<Runtime> runtimes;
  ModulePlan modules;
  /// Without the runtime, the run would not give what was asked for.
  bool required = false;
};

/// Also turns off the timing in C++, if the run is only for a compiler on V8.
V8Plan v8_plan_of(const RunOptions& options, RunPlan& plan, std::span<const Runtime> runtimes) {
  V8Plan v8{.modules = options.modules.plan(),
            .required = options.modules.needs_v8() ||
                        (plan.compiler && is_only_a_module(plan.compiler->present))};
  // A run for all runtimes is for their models.
  const bool is_for_v8 = plan.compiler && plan.compiler->is_on_v8();
  const bool is_for_all = runtimes.size() >= runtimes_that_mean_all && !is_for_v8;
  if (!v8.required && (!plan.meters.time || is_for_all)) return {};
  std::ranges::copy_if(runtimes, std::back_inserter(v8.runtimes), is_v8);
  if (v8.required) std::ranges::for_each(v8.runtimes, program_of);
  // The preset for V8 is a language server.
  Names scenarios = named_scenarios(*plan.studies[0]);
  scenarios.emplace_back(
      scenario_names[raw(plan.compiler ? plan.compiler->workload : Scenario::editor)]);
  if (plan.meters.time) {
    v8.modules.scenarios = choose_many<Scenario>("scenario", scenarios, scenario_names);
  }
  v8.modules.times_steps = plan.meters.time;
  v8.modules.keeps_tokens = plan.settings.keeps_tokens;
  v8.modules.rounds = plan.rounds;
  v8.modules.seed = plan.seed;
  v8.modules.time_limit = plan.time_limit;
  if (is_for_v8 && plan.studies.size() == 1) {
    plan.meters.time = plan.meters.resident = false;
  }
  return v8;
}

/// Also gives the options the settings of the compiler that they name.
RunPlan plan_of(RunOptions& options) {
  options.modules = ModuleChoice(options.selection.layouts);
  options.selection.with_spans = options.compiler || options.modules.needs_v8();
  RunPlan plan = choose_plan(options.selection);
  if (options.compiler) {
    const CompilerDescription compiler =
        read_compiler_option(*options.compiler, !options.modules.own_paths().empty());
    take_settings(options, compiler);
    add_compiler(plan, compiler);
  }
  const auto runtimes = choose_many<Runtime>("runtime", options.runtimes, runtime_names);
  if (options.modules.needs_v8() && std::ranges::none_of(runtimes, is_v8)) {
    options.runtimes.emplace_back("v8");
  }
  plan.arguments = options.arguments;
  plan.settings = {
      options.reading.chosen_encoding(),
      choose("--keep", options.keep.value_or("tokens+nodes"), keep_names) == 0,
      static_cast<ItemStorage>(choose("--host", options.host.value_or("arrays"), host_names))};
  plan.allocators = choose_many<Allocator>("allocator", options.allocators, allocator_names);
  if ((plan.meters.instructions || plan.meters.heaptrack) && !plan.uses(Allocator::glibc)) {
    throw InputError(
        "instructions and heaptrack are measured under glibc; add that to --allocators");
  }
  if (!options.runtimes.empty() && (!plan.meters.heap || !plan.studies[0]->counts_above_baseline)) {
    throw InputError(
        "--runtimes models the heap of layouts; it needs the meter heap and the study spans");
  }
  plan.traces = options.traces.empty()
                    ? std::filesystem::path(options.output.value_or("")).parent_path() / "traces"
                    : std::filesystem::path(options.traces);
  const auto seed = whole_number(options.seed, std::numeric_limits<uint32_t>::max());
  if (!seed) {
    throw InputError(fmt::format("--seed '{}' is not a whole number below 2^32", options.seed));
  }
  plan.seed = *seed;
  plan.rounds = options.rounds;
  plan.time_limit = std::chrono::seconds(options.time_limit);
  return plan;
}

Context context_of(const RunOptions& options, const RunPlan& plan) {
  Names meters;
  for (const auto& [name, on] : meter_switches) {
    if (plan.meters.*on) meters.emplace_back(name);
  }
  Names allocators;
  for (const Allocator allocator : plan.allocators)
    allocators.emplace_back(allocator_names[raw(allocator)]);
  Context context{{"encoding", options.reading.encoding},
                  {"seed", plan.seed},
                  {"method", method_version},
                  {"keep", std::string(keep_names[plan.settings.keeps_tokens ? 0 : 1])},
                  {"host", std::string(host_names[raw(plan.settings.storage)])},
                  {"trivia", options.reading.trivia},
                  {"meters", meters},
                  {"allocators", allocators}};
  if (plan.compiler) context["description"] = plan.compiler->name;
  context.merge(build_context());
  return context;
}

struct Assignment {
  std::string corpus;
  std::vector<const Study*> studies;
};

/// Where no corpus is named, a study may have a default of its own.
std::vector<Assignment> assignments_of(const RunOptions& options, const RunPlan& plan) {
  std::vector<Assignment> assignments;
  for (const std::string& corpus : options.corpora) assignments.push_back({corpus, plan.studies});
  if (!assignments.empty()) return assignments;
  std::vector<const Study*> others = plan.studies;
  std::erase_if(others, [](const Study* study) { return study->default_corpus != nullptr; });
  for (const CatalogueEntry& entry : catalogue()) {
    if (entry.is_default && !others.empty())
      assignments.push_back({std::string(entry.name), others});
  }
  for (const Study* study : plan.studies) {
    if (study->default_corpus)
      assignments.push_back({std::string(study->default_corpus()), {study}});
  }
  return assignments;
}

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

/// Before any work is done, so that none is done in vain.
void require_tools(const RunPlan& plan) {
  if (!malloc_is(Allocator::glibc)) {
    throw InputError("malloc isn't glibc's; run without LD_PRELOAD, and choose with --allocators");
  }
  if (plan.uses(Allocator::jemalloc) && plan.jemalloc_classes.empty()) {
    throw InputError("--allocators jemalloc needs libjemalloc.so.2; install Debian's libjemalloc2");
  }
  if (plan.meters.heap) require_site_classes();
  if (plan.meters.instructions) find_valgrind();
  if (plan.meters.heaptrack) const Heaptrack installed;
}

/// A layout of the spans study is also one of the retention study, under the same name.
void check_own_layouts(RunPlan& plan) {
  for (const Subject* subject : plan.subjects) {
    const std::string_view name = subject->about.name;
    if (!subject->is_own || plan.verdicts.contains(name)) continue;
    plan.verdicts[name] = verdict_on_edge_cases(*find_subject("spans", name), plan.time_limit);
  }
}

/// Gives the tables of what was measured on V8.
std::string measure(std::span<const Assignment> assignments, Languages& languages,
                    const LoadOptions& loading, RunPlan& plan, std::span<const Runtime> runtimes,
                    const Probes& probes, const V8Plan& v8, bool brief, Results& results) {
  std::string tables;
  Progress progress(brief);
  const auto passes = static_cast<double>(assignments.size() * plan.allocators.size());
  double done = 0;
  for (plan.corpus_place = 0; plan.corpus_place < assignments.size(); ++plan.corpus_place) {
    progress.clear();
    plan.studies = assignments[plan.corpus_place].studies;
    Corpus corpus = load_corpus(assignments[plan.corpus_place].corpus, languages, loading);
    add_corpus(results, corpus);
    plan.progress = [&](std::string_view step, double share) {
      progress.show(printable(corpus.name), step, (done + share) / passes);
    };
    for (const Allocator allocator : plan.allocators) {
      std::ranges::move(allocator == Allocator::glibc ? run_studies(plan, corpus)
                                                      : rows_under_jemalloc(plan, corpus),
                        std::back_inserter(results.rows));
      ++done;
    }
    if (runtimes.empty() || !plan.studies[0]->counts_above_baseline) continue;
    std::ranges::move(modelled_rows(results.rows, corpus, plan, runtimes, probes),
                      std::back_inserter(results.rows));
    progress.clear();
    for (const Runtime runtime : v8.runtimes) {
      tables += add_modules(results, runtime, corpus, v8.modules, v8.required);
    }
  }
  return tables;
}

int run(RunOptions options) {
  Command again = options.arguments;
  again.insert(again.begin(), own_program());
  ignore_benchmark_environment(again);
  RunPlan plan = plan_of(options);
  const std::vector<Runtime> runtimes =
      choose_many<Runtime>("runtime", options.runtimes, runtime_names);
  const std::optional<Channel> parent = reexec_channel();
  // Only the parent writes to the outputs that it has checked.
  const Outputs outputs = parent ? Outputs(false, {}) : outputs_of(options, plan);
  Results results{.context = context_of(options, plan), .subjects = subject_facts(plan)};
  if (plan.compiler) results.compiler = plan.compiler->json;
  for (const Study* study : plan.studies) {
    if (study->read_options) study->read_options(options.corpora.size(), results.context);
  }
  const V8Plan v8 = v8_plan_of(options, plan, runtimes);
  Languages languages(options.reading.trivia);
  LoadOptions loading = options.reading.load_options(languages, &outputs);
  loading.seed = plan.seed;
  loading.keeps_tokens = plan.settings.keeps_tokens;
  const std::vector<Assignment> assignments = assignments_of(options, plan);
  if (parent) {
    loading.warn = [](std::string_view /*told already*/) {};
    serve_reexec(*parent, plan, [&](size_t place, RunPlan& own) {
      own.studies = assignments.at(place).studies;
      // Under callgrind, the parent asks only about the subjects that have passed.
      if (malloc_is(Allocator::jemalloc)) check_own_layouts(own);
      return load_corpus(assignments[place].corpus, languages, loading);
    });
    return 0;
  }
  for (const Assignment& one : assignments) {
    check_corpus(one.corpus, languages, loading);
    if (std::error_code no_file; std::filesystem::is_fifo(one.corpus, no_file) &&
                                 (plan.meters.instructions || plan.uses(Allocator::jemalloc))) {
      throw InputError(
          fmt::format("{}: under callgrind or jemalloc a tape is read twice, which a pipe can't "
                      "be; write it to a file",
                      one.corpus));
    }
  }
  const Probes probes = runtimes.empty() ? Probes{} : read_probes(options.probes);
  plan.jemalloc_classes = jemalloc_size_classes();
  require_tools(plan);

  check_own_layouts(plan);
  const std::string v8_tables = measure(assignments, languages, loading, plan, runtimes, probes, v8,
                                        options.tables.has_value(), results);
  options.reading.tell_of_unmatched_globs();
  // The file first: it must not wait for whoever reads the table.
  outputs.write(Holds::results, to_json(results));
  const std::string text =
      to_tables(results, options.classes) + v8_tables + legend_of(results.rows);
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
