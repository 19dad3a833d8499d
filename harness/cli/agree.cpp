#include <fmt/format.h>

#include "corpora/front_end/front_end.hpp"
#include "corpora/input/encoding.hpp"
#include "harness/cli/context.hpp"
#include "harness/cli/inputs.hpp"
#include "harness/results/metrics.hpp"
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

Agreement agreement_on(const Corpus& tape, const LoadOptions& loading, const Languages& languages) {
  Agreement agreement;
  UnclosedFiles unclosed;
  for (const SourceFile& file : tape.files) {
    const Language* own =
        loading.language != nullptr ? loading.language : languages.for_path(file.uri);
    if (own == nullptr) {
      throw InputError(
          fmt::format("{}: {}: no known language has this extension; name one with --language",
                      tape.name, file.uri));
    }
    const SourceFile parsed = parse_file(file.uri, std::string(file.text.view()), *own);
    unclosed.add(parsed);
    agreement.add(file, parsed);
  }
  unclosed.tell(tape.name, loading);
  return agreement;
}

void add_rows(const Corpus& tape, const char* subject, const ParserTally& tally, Table& table,
              std::vector<Row>& rows) {
  const Row key{"parsers", tape.name, subject};
  const auto add = [&](const char* metric, Amount value) {
    table.add(rows.emplace_back(key.with(metric, value)), metric_named(metric).column);
  };
  add("tokens", tally.tokens);
  add("set_aside_tokens", tally.set_aside);
  add("unmatched_share", per(tally.unmatched, tally.tokens - tally.set_aside));
  add("nodes", tally.nodes);
  add("nodes_per_token", per(tally.nodes, tally.tokens));
  add("depth", tally.depth);
  add("error_share", per(tally.error_bytes, tape.bytes));
}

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
    const Agreement agreement = agreement_on(tape, loading, languages);
    Table table;
    add_rows(tape, "real", agreement.real, table, results.rows);
    add_rows(tape, "built-in", agreement.built_in, table, results.rows);
    text += table.text(printable(fmt::format("{}: {}", tape.name, tape.description)));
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
