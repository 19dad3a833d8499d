#include <sstream>

#include <fmt/format.h>

#include "corpora/input/encoding.hpp"
#include "corpora/json/input_file.hpp"
#include "harness/cli/inputs.hpp"
#include "harness/heap/snapshot_rows.hpp"
#include "harness/measure/context.hpp"
#include "harness/measure/engine/engine.hpp"
#include "harness/measure/meters/site_classes.hpp"
#include "harness/results/output_file.hpp"
#include "harness/results/table.hpp"
#include "harness/runtimes/modules.hpp"

namespace locbench {
namespace {

struct HeapOptions {
  std::string snapshot;
  std::optional<std::string> output;
  bool force = false;
  Names shapes;
  Names extras;
  Names without;
  Names layouts;
  Names scenarios;
  std::string corpus = "vox-generated";
  ReadingOptions reading;
  uint32_t top = 20;
  uint32_t rounds = 0;
  uint32_t time_limit = 600;
  Names probes;
};

/// Of all the lists, without the spaces around a name, and each once.
Names property_names(std::string_view option, const Names& lists) {
  Names names;
  for (std::string list : lists) {
    std::ranges::replace(list, ',', ' ');
    std::istringstream words(list);
    for (std::string name; words >> name;) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  if (names.empty() && !lists.empty()) {
    throw InputError(fmt::format("{} takes names of properties, with commas between them", option));
  }
  return names;
}

LocationShapes shapes_of(const HeapOptions& options) {
  LocationShapes shapes{.extras = property_names("--extras", options.extras)};
  for (const std::string& list : options.shapes) {
    Names numbers;
    for (const std::string& name : property_names("--shape", {list})) {
      if (name.ends_with("[]")) {
        shapes.arrays.push_back(name.substr(0, name.size() - 2));
      } else {
        numbers.push_back(name);
      }
    }
    if (!numbers.empty()) shapes.numbers.push_back(numbers);
  }
  return shapes;
}

int heap(HeapOptions options) {
  const LocationShapes shapes = shapes_of(options);
  const Names without = property_names("--without", options.without);
  const auto scenarios = choose_many<Scenario>("scenario", options.scenarios, scenario_names);
  ModuleChoice modules(options.layouts);
  const bool lists_all = !options.layouts.empty();
  if (options.layouts.empty()) options.layouts = {"all"};
  const RunPlan plan =
      choose_plan({.studies = {"spans"}, .layouts = options.layouts, .meters = {"heap"}});
  Languages languages(options.reading.trivia);
  Names inputs = modules.own_paths();
  inputs.push_back(options.snapshot);
  inputs.insert(inputs.end(), options.probes.begin(), options.probes.end());
  if (is_tape(options.corpus)) inputs.push_back(options.corpus);
  Outputs outputs(options.force, inputs);
  outputs.add("-o", options.output, Holds::results);
  const Probes probes = read_probes(options.probes);
  const LoadOptions loading = options.reading.load_options(languages, &outputs);
  check_corpus(options.corpus, languages, loading);
  require_site_classes();

  Results results{.context = machine_context()};
  const std::string name = utf8_name(without_gz(options.snapshot).filename().native());
  results.corpora.push_back({name, "A V8 heap snapshot"});
  const SnapshotFindings found =
      analyse(options.snapshot, shapes, without, results.corpora[0].digest);
  if (!found.heap.node_version.empty()) results.context["node"] = found.heap.node_version;
  SnapshotRows written(found, name);
  written.add_cheap_wins();
  written.add_classes(options.top);
  written.add_owners();
  written.add_locations(shapes.are_given());
  if (found.locations.holders > 0) {
    Corpus corpus = load_corpus(options.corpus, languages, loading);
    options.reading.tell_of_unmatched_globs();
    add_corpus(results, corpus);
    std::vector<Row> sizes =
        modelled_rows(run_studies(plan, corpus), corpus, plan, std::array{found.runtime}, probes);
    results.subjects = subject_facts(plan);
    for (SubjectFacts& subject : results.subjects) subject.study = "heap";
    if (!scenarios.empty() || modules.needs_v8()) {
      modules.add(found.locations.nearest_layout);
      ModulePlan timing = modules.plan();
      timing.times_steps = false;
      timing.scenarios = scenarios;
      timing.rounds = options.rounds;
      timing.time_limit = std::chrono::seconds(options.time_limit);
      add_modules(results, found.runtime, corpus, timing, modules.needs_v8());
      sizes.insert(sizes.end(), results.rows.begin(), results.rows.end());
    }
    written.add_projection(projected_rows(found, name, sizes), corpus.name, built_in_layouts(),
                           lists_all);
  }
  if (found.without) written.add_without(without);
  const std::string tables = written.text + to_tables(results);
  results.rows.insert(results.rows.begin(), written.rows.begin(), written.rows.end());
  outputs.write(Holds::results, to_json(results));
  outputs.print(tables);
  return tell_of_failures(results.rows);
}

}  // namespace

Subcommand heap_command() {
  const auto own = std::make_shared<HeapOptions>();
  return {
      "heap",
      "Find what locations take in a V8 heap snapshot, and what would free memory",
      R"(Examples:
  locbench heap app.heapsnapshot --corpus src --scenarios editor -o heap.json   then `locbench report`
  locbench heap app.heapsnapshot --without loc,range
  locbench heap app.heapsnapshot --shape row,col --shape 'extent[]')",
      {{"SNAPSHOT", &own->snapshot, "A V8 heap snapshot", "", true},
       results_option(own->output),
       force_option(own->force),
       {"--without", &own->without,
        "Also say what would be freed without these properties, such as loc,range or File.ast",
        "LIST"},
       {"--scenarios", Option::List{&own->scenarios},
        "Also time the JavaScript layouts on V8, for advice: compile, sourcemap, editor, or all"},
       {"--corpus", &own->corpus,
        "The source that the program parsed. It sizes the side tables, and is what is timed"},
       {"--shape", &own->shapes,
        "The numbers of a location, or NAME[] for an array of them; may repeat. Default: they are "
        "recognised by their names",
        "LIST"},
       {"--extras", &own->extras, "More properties that a range or a location may have", "LIST"},
       {"--layouts", Option::List{&own->layouts},
        "Names from `list layouts` to project, or the path of a JavaScript module. Default: all"},
       own->reading.language_option(),
       own->reading.source_encoding_option(),
       own->reading.trivia_option(),
       own->reading.exclude_option(),
       own->reading.no_ignore_option(),
       {"--top", Option::Number{&own->top, 1, 1000000}, "How many classes to list"},
       {"--rounds", Option::Number{&own->rounds, fewest_rounds, 10000},
        "Timed rounds. Default: 14"},
       {"--time-limit", Option::Number{&own->time_limit, 1, 1000000},
        "Seconds after which a JavaScript layout counts as hung"},
       probes_option(own->probes)},
      [own] { return heap(*own); }};
}

}  // namespace locbench
