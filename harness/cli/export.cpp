#include <iterator>
#include <set>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/input/encoding.hpp"
#include "corpora/json/field.hpp"
#include "corpora/tape/reader.hpp"
#include "harness/cli/inputs.hpp"
#include "harness/results/output_file.hpp"
#include "harness/results/table.hpp"
#include "harness/runtimes/scripts.hpp"

namespace locbench {
namespace {

struct ExportOptions {
  std::string parser;
  Names paths;
  std::optional<std::string> output;
  bool force = false;
  std::string grammar;
  Names extensions;
  ReadingOptions reading;
  uint32_t time_limit = 10;
  bool pinned = false;
};

namespace fs = std::filesystem;

/// A variable of the environment is limited in size.
constexpr size_t most_project_folders = 16;
constexpr const char* exporter_words =
    "typescript, brighterscript, acorn, espree, babel, estree, rbs, tree-sitter or a script's path";

struct Exporter {
  std::string_view name;
  std::string_view script;
  /// Whose extensions it takes from a folder.
  std::string_view language;
  /// For an ESTree parser: the packages to try, and the extensions instead of the language's.
  std::string_view packages;
  std::string_view extensions;
};

Names words_in(std::string_view text) {
  std::istringstream words{std::string(text)};
  return {std::istream_iterator<std::string>(words), {}};
}

constexpr auto exporters = std::to_array<Exporter>(
    {{"typescript", "typescript.mjs", "javascript"},
     {"brighterscript", "brighterscript.mjs", "brightscript"},
     {"acorn", "estree.mjs", "javascript", "acorn", ".js .mjs .cjs"},
     {"espree", "estree.mjs", "javascript", "espree", ".js .mjs .cjs .jsx"},
     {"babel", "estree.mjs", "javascript", "@babel/parser"},
     {"estree", "estree.mjs", "javascript", "acorn espree @babel/parser", ".js .mjs .cjs"},
     {"rbs", "rbs.rb", "rbs"},
     {"tree-sitter", "tree_sitter.mjs", ""}});

/// A user's own script goes by its path.
Exporter exporter_of(const std::string& word) {
  const auto* known = std::ranges::find(exporters, word, &Exporter::name);
  if (known != exporters.end()) return *known;
  if (std::error_code error; fs::is_regular_file(word, error)) return {.script = word};
  throw InputError(fmt::format("unknown parser '{}'; use {}", word, exporter_words));
}

/// For scripts/exporters/parser_package.mjs, which looks for the user's own parser first.
void name_parser_folders(const ExportOptions& options) {
  const auto set = [](const char* variable, const std::vector<fs::path>& folders) {
    Names spelled;
    for (const fs::path& folder : folders)
      spelled.push_back(json_string(utf8_name(folder.native())));
    setenv(variable, fmt::format("[{}]", fmt::join(spelled, ",")).c_str(), 1);
  };
  std::vector<fs::path> project;
  for (const std::string& path : options.paths) {
    std::error_code error;
    if (!fs::exists(path, error)) continue;
    const fs::path folder =
        fs::is_directory(path, error) ? fs::path(path) : fs::path(path).parent_path();
    if (std::ranges::count(project, folder) == 0 && project.size() < most_project_folders) {
      project.push_back(folder);
    }
  }
  project.emplace_back(".");
  set("LOCBENCH_PROJECT_FOLDERS", options.pinned ? std::vector<fs::path>{} : project);
  set("LOCBENCH_PINNED_PARSERS", {home_folder() / "scripts", fetched_parsers()});
}

Command command_of(const Exporter& exporter, const ExportOptions& options) {
  const bool ours = !exporter.name.empty();
  const fs::path script =
      ours ? home_folder() / "scripts/exporters" / exporter.script : fs::absolute(exporter.script);
  const fs::path ending = script.extension();
  Command command{script};
  if (ending == ".rb") command.insert(command.begin(), find_tool("ruby", "export", "ruby"));
  if (ending == ".mjs" || ending == ".js" || ending == ".cjs") {
    command.insert(command.begin(), find_tool("node", "export", "nodejs"));
  }
  std::ranges::move(words_in(exporter.packages), std::back_inserter(command));
  if (ours && (exporter.name == "tree-sitter") == options.grammar.empty()) {
    throw InputError("tree-sitter, and no other parser, needs --grammar FILE.wasm");
  }
  if (!options.grammar.empty()) {
    if (std::error_code error; !fs::is_regular_file(options.grammar, error)) {
      throw InputError(fmt::format("--grammar {}: no such file; check the path", options.grammar));
    }
    command.insert(command.end(), {options.grammar, std::to_string(options.time_limit)});
  }
  return command;
}

/// Only its extensions matter. A grammar's file is named after its language.
Language language_of(const Exporter& exporter, const ExportOptions& options, Languages& languages) {
  Language language{.name = "the parser's"};
  for (const std::string& word :
       options.extensions.empty() ? words_in(exporter.extensions) : options.extensions) {
    language.extensions.push_back(word.starts_with('.') ? word : "." + word);
  }
  if (!language.extensions.empty()) return language;
  std::string name(exporter.language);
  if (!options.grammar.empty()) {
    name = fs::path(options.grammar).stem();
    name.erase(0, name.starts_with("tree-sitter-") ? name.find("r-") + 2 : 0);
  }
  for (const Language* known : languages.all()) {
    if (known->name == name || std::ranges::count(known->aliases, name) > 0) return *known;
  }
  const auto is_file = [](const std::string& path) { return fs::is_regular_file(path); };
  if (std::ranges::all_of(options.paths, is_file)) return language;
  throw InputError("say which files of a folder to take, with --extensions");
}

/// With several paths, each file is named as the command line reaches it.
std::string files_as_lines(const ExportOptions& options, const Language& language,
                           Languages& languages, const Outputs& outputs) {
  LoadOptions loading = options.reading.load_options(languages, &outputs);
  loading.language = &language;
  loading.extensionless = false;
  std::string lines;
  std::set<std::string> seen;
  for (const std::string& path : options.paths) {
    for (auto& [uri, text] : load_texts(path, languages, loading)) {
      if (options.paths.size() > 1) {
        const fs::path reached = fs::is_regular_file(path) ? fs::path(path) : fs::path(path) / uri;
        uri = utf8_name(reached.lexically_normal().native());
      }
      if (!seen.insert(uri).second) continue;
      lines += "{\"file\":" + json_string(uri) + ",\"text\":" + json_string(text) + "}\n";
    }
  }
  options.reading.tell_of_unmatched_globs();
  return lines;
}

int export_tape(const ExportOptions& options) {
  if (options.output != "-" && !has_tape_name(*options.output)) {
    throw InputError(fmt::format("{}: a tape's name ends with .tape.jsonl", *options.output));
  }
  Outputs outputs(options.force, {options.parser, options.grammar});
  outputs.add("-o", options.output, Holds::tape);
  const Exporter exporter = exporter_of(options.parser);
  const Command command = command_of(exporter, options);
  name_parser_folders(options);
  Languages languages;
  const Language language = language_of(exporter, options, languages);
  std::istringstream tape(
      run_script(command, files_as_lines(options, language, languages, outputs)));
  const auto no_text = [](const std::string& /*path*/) -> std::string {
    throw InputError("an exporter must repeat the line that it was given");
  };
  const Corpus corpus =
      read_tape(tape, {"the exporter's output", tape.view().size(), false, no_text});
  if (corpus.files.empty()) throw InputError("no file was exported, and nothing was written");
  outputs.write(Holds::tape, signed_tape(std::move(tape).str()));
  int64_t tokens = 0;
  int64_t nodes = 0;
  for (const SourceFile& file : corpus.files) {
    tokens += std::ssize(file.tokens);
    nodes += std::ssize(file.nodes);
  }
  outputs.print(fmt::format("{}: {} files, {} tokens, {} nodes\n", printable(*options.output),
                            grouped(std::ssize(corpus.files)), grouped(tokens), grouped(nodes)));
  if (const uint64_t trivia = corpus.tape->changes.trivia_left_out; trivia > 0) {
    outputs.print(fmt::format(
        "It also has {} tokens of trivia, which `run` leaves out unless you give it --trivia. Do "
        "that if your compiler keeps them.\n",
        grouped(static_cast<int64_t>(trivia))));
  }
  return 0;
}

}  // namespace

Subcommand export_command() {
  const auto own = std::make_shared<ExportOptions>();
  return {"export",
          "Run a real parser and write its tape",
          R"(Examples:
  locbench export typescript src -o app.tape.jsonl
  locbench export espree src -o app.tape.jsonl
  locbench export tree-sitter src --grammar tree-sitter-rust.wasm -o app.tape.jsonl
  locbench export ./mine.mjs src --extensions .foo -o app.tape.jsonl)",
          {{"PARSER", &own->parser, exporter_words, "", true},
           {"PATH", &own->paths, "Files, folders or names from `list corpora`", "", true},
           {"-o,--output", &own->output,
            "The tape to write: *.tape.jsonl, or - for standard output", "", true},
           force_option(own->force),
           {"--pinned", &own->pinned,
            "Use locbench's pinned copy of the parser, even if your project has its own"},
           {"--grammar", &own->grammar, "For tree-sitter: a grammar's .wasm", "FILE"},
           {"--extensions", Option::List{&own->extensions},
            "Which files of a folder. Default: the language's"},
           own->reading.exclude_option(),
           own->reading.no_ignore_option(),
           own->reading.source_encoding_option(),
           {"--time-limit", Option::Number{&own->time_limit, 1, 1000000},
            "Seconds that tree-sitter has for a file"}},
          [own] { return export_tape(*own); }};
}

}  // namespace locbench
