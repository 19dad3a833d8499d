#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include "corpora/input/encoding.hpp"
#include "corpora/json/input_file.hpp"
#include "harness/advice/cases.hpp"
#include "harness/advice/heap_answer.hpp"
#include "harness/cli/heap_layouts.hpp"
#include "harness/cli/program_options.hpp"
#include "harness/heap/readers/readers.hpp"
#include "harness/heap/rows.hpp"
#include "harness/measure/context.hpp"
#include "harness/results/table.hpp"

namespace locbench {
namespace {

struct HeapOptions {
  /// A file's name, unless it follows `--`.
  ProgramOptions program;
  bool has_dashes = false;
  std::optional<std::string> output;
  bool force = false;
  bool tables = false;
  Names shapes;
  Names extras;
  Names without;
  Names replacements;
  uint32_t top = 20;
  LayoutOptions layouts;
};

/// Of all the lists, without the spaces around a name, and each once.
Names field_names(std::string_view option, const Names& lists) {
  Names names;
  for (const std::string& list : lists) {
    for (const std::string& name : split_names(list, ", \t\r\n")) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  if (names.empty() && !lists.empty()) {
    throw InputError(fmt::format("{} takes names of fields, with commas between them", option));
  }
  return names;
}

LocationShapes shapes_of(const HeapOptions& options) {
  LocationShapes shapes{.extras = field_names("--extras", options.extras)};
  for (const std::string& list : options.shapes) {
    Names numbers;
    for (const std::string& name : field_names("--shape", {list})) {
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

/// After `--`, a lone word is still a file if it can't be run.
bool names_a_command(const HeapOptions& options) {
  const Names& words = options.program.command;
  std::error_code ignored;
  if (options.has_dashes)
    return words.size() > 1 || !std::filesystem::is_regular_file(words[0], ignored) ||
           access(words[0].c_str(), X_OK) == 0 || on_path(words[0]);
  if (words.size() > 1)
    throw InputError(
        "give one file, or put `--` before a command: locbench heap -- ./mycompiler src");
  if (!options.program.moment.empty())
    throw InputError("--at needs a command after `--`; a file has its moment already");
  return false;
}

int heap(const HeapOptions& options) {
  const bool runs = names_a_command(options);
  const Names& words = options.program.command;
  HeapQuestions asked{shapes_of(options), field_names("--without", options.without)};
  for (const std::string& argument : options.replacements)
    asked.replacements.emplace_back(argument);
  Names inputs = options.layouts.inputs();
  inputs.insert(inputs.end(), words.begin(), words.end());
  Outputs outputs(options.force, inputs);
  outputs.add("-o", options.output, Holds::results);
  HeapLayouts layouts(options.layouts, outputs, std::chrono::seconds(options.program.time_limit));

  // Once it has freed a large array, glibc would put the next ones where it can't give them back.
  mallopt(M_MMAP_THRESHOLD, 1 << 17);
  HeapFindings found;
  {
    const auto heap =
        runs ? heap_of(options.program.run(outputs.has_standard_output()), asked.shapes)
             : read_heap(words[0]);
    layouts.add_to(asked, heap->runtime);
    found = analyse(*heap, asked);
  }
  Results results{.context = machine_context()};
  results.context.merge(found.context);
  const std::string name = utf8_name(without_gz(words[0]).filename().native());
  results.corpora.push_back({name, found.description, false, found.digest});
  results.rows = heap_rows(found, asked, name, options.top);
  if (found.locations.holders > 0) layouts.measure(found, results);
  outputs.write(Holds::results, to_json(results));

  View view;
  const auto chosen = whole_heap_case({&results, 1}, built_in_layouts(), {}, true, view);
  if (view.run == nullptr) view = {&results, {name}};
  std::string text = to_text(heap_answer(view, chosen ? &*chosen : nullptr));
  if (options.tables) text += heap_tables(results.rows, text);
  std::erase_if(results.rows,
                [](const Row& row) { return row.study == "heap" && !row.verdict.fails_the_run(); });
  outputs.print(options.tables ? text + to_tables(results) : text);
  return tell_of_failures(results.rows);
}

}  // namespace

Subcommand heap_command(const Names& arguments) {
  const auto own = std::make_shared<HeapOptions>();
  own->has_dashes = std::ranges::count(arguments, "--") > 0;
  LayoutOptions& layouts = own->layouts;
  return {
      "heap",
      "Read your compiler's own heap: what locations take, and what each change would save",
      R"(Examples:
  locbench heap -- ./mycompiler src            a native program, built with -g
  locbench heap -o heap.json -- node build.js  then `locbench report` or `locbench compare`
  locbench heap -- java -jar compiler.jar src
  locbench heap app.heap --replace 'Location=8' --without Node.comment
  locbench heap app.heap --replace 'Node.line+column=4' --tables
  locbench heap app.heapsnapshot --corpus src --scenarios editor
  locbench heap app.heapsnapshot --shape row,col --shape 'extent[]')",
      {{"FILE_OR_COMMAND", &own->program.command,
        "A recording, a V8 heap snapshot or a JVM's .hprof, or after `--` a program and its "
        "arguments",
        "", true},
       results_option(own->output),
       force_option(own->force),
       own->program.moment_option(),
       {"--tables", &own->tables,
        "After the answer, print the heap by class and by owner, and all else that was found"},
       {"--without", &own->without,
        "Also say what would be freed without these fields, such as loc,range or File.ast", "LIST"},
       {"--replace", &own->replacements,
        "Also say what is saved if a type, or fields such as Node.line+column, become plain data "
        "of this size; may repeat",
        "WHAT=BYTES[:ALIGN]"},
       {"--scenarios", Option::List{&layouts.scenarios},
        "Also time the layouts, for advice: compile, sourcemap, editor, or all"},
       {"--corpus", &layouts.corpus,
        "The source that the program parsed. It sizes the line tables, and is what is timed. "
        "Default for the tables: the text files that the program read"},
       {"--shape", &own->shapes,
        "The numbers of a location, a location's type, or NAME[] for an array of "
        "numbers; "
        "may repeat. Default: they are "
        "recognised by their names",
        "LIST"},
       {"--extras", &own->extras, "More fields that a range or a location may have", "LIST"},
       {"--layouts", Option::List{&layouts.names},
        "Names from `list layouts` to price, or the path of a JavaScript module"},
       layouts.reading.language_option(),
       layouts.reading.source_encoding_option(),
       layouts.reading.trivia_option(),
       layouts.reading.exclude_option(),
       layouts.reading.no_ignore_option(),
       {"--top", Option::Number{&own->top, 1, 1000000}, "How many classes to list"},
       {"--rounds", Option::Number{&layouts.rounds, fewest_rounds, 10000}, "Timed rounds"},
       {"--time-limit", Option::Number{&own->program.time_limit, 1, 1000000},
        "Seconds after which the program, or a layout, counts as hung"},
       probes_option(layouts.probes)},
      [own] { return heap(*own); }};
}

}  // namespace locbench
