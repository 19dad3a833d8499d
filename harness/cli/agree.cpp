#include <fmt/format.h>

#include "harness/cli/inputs.hpp"
#include "harness/measure/context.hpp"
#include "harness/measure/engine/engine.hpp"
#include "harness/results/output_file.hpp"
#include "harness/results/table.hpp"
#include "harness/runtimes/agreement.hpp"

namespace locbench {
namespace {

struct AgreeOptions {
  Names tapes;
  std::optional<std::string> output;
  bool force = false;
  ReadingOptions reading;
};

int agree(const AgreeOptions& options) {
  Languages languages;
  Outputs outputs(options.force, options.tapes);
  outputs.add("-o", options.output, Holds::results);
  const LoadOptions loading = options.reading.load_options(languages, &outputs);
  Results results{.context = machine_context()};
  std::string text;
  for (const std::string& path : options.tapes) {
    if (!is_tape(path)) {
      throw InputError(fmt::format("{}: not a *.tape.jsonl; `locbench export` writes one", path));
    }
    Corpus tape = load_corpus(path, languages, loading);
    add_corpus(results, tape);
    text += add_agreement(tape, loading, languages, results.rows);
  }
  outputs.write(Holds::results, to_json(results));
  outputs.print(text);
  return 0;
}

}  // namespace

Subcommand agree_command() {
  const auto own = std::make_shared<AgreeOptions>();
  return {"agree",
          "Set the built-in front end beside a tape's parser",
          "Example:\n  locbench agree app.tape.jsonl",
          {{"TAPE", &own->tapes, "Tapes of a real parser", "", true},
           results_option(own->output),
           force_option(own->force),
           own->reading.language_option(),
           own->reading.source_encoding_option()},
          [own] { return agree(*own); }};
}

}  // namespace locbench
