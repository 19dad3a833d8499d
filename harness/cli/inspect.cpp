#include "harness/types/inspect.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "corpora/front_end/parser.hpp"
#include "harness/cli/choices.hpp"

namespace locbench {
namespace {

constexpr uint64_t largest = std::numeric_limits<uint32_t>::max();

/// The one that is named, or the study's first.
const Entry& inspected(Study study, const std::string& name) {
  const auto all = entries(study);
  const Entry& entry =
      name.empty() ? **std::ranges::find(all, false, &Entry::floor) : choose_entry(study, name);
  if (entry.floor || entry.peer != nullptr) {
    throw InputError(fmt::format("'{}' can't be asked for locations; name another", name));
  }
  return entry;
}

/// `lead` is any keys that come first.
void print_item(const Contender& layout, const Query& query, std::string_view lead,
                std::string_view kind, Span span) {
  Answer answer;
  layout.answer(Ask::random, query, {&answer, 1});
  const auto [start, end] = answer.location.range;
  const std::string place = fmt::format(
      R"("offset":{},"end_offset":{},"start":[{},{}],"end":[{},{}])", raw(span.start),
      raw(span.end), raw(start.line), raw(start.column), raw(end.line), raw(end.column));
  fmt::print(R"({{{}"item":"{}","kind":{},{}}})"
             "\n",
             lead, query.is_node ? "node" : "token", nlohmann::json(kind).dump(),
             answer.location ? place : R"("synthetic":true)");
}

void print_items(const Contender& layout, const SourceFile& file, std::string_view lead = "") {
  for (uint32_t i = 0; i < file.tokens.size(); ++i) {
    const TokenRecord& token = file.tokens[i];
    print_item(layout, {.item = i}, lead, token_kind_name(*file.language, token.kind), token.span);
  }
  for (uint32_t i = 0; i < file.nodes.size(); ++i) {
    const NodeRecord& node = file.nodes[i];
    print_item(layout, {.item = i, .is_node = true}, lead,
               node_kind_name(*file.language, node.kind), node.span);
  }
}

void print_tape(const Entry& entry, const Corpus& tape, Encoding encoding) {
  if (entry.about.needs.lexer) {
    throw InputError(fmt::format("{} re-lexes, and can't answer for a tape; name another layout",
                                 entry.about.name));
  }
  for (const SourceFile& file : tape.files) {
    const std::array files{&file};
    const auto contender = entry.make({files, {encoding}});
    contender->build(0);
    print_items(*contender, file, fmt::format(R"("file":{},)", nlohmann::json(file.uri).dump()));
  }
}

std::string position_at(const Contender& index, const std::string& word, const std::string& path,
                        size_t size) {
  const auto offset = whole_number(word, size);
  if (!offset) {
    throw InputError(fmt::format("{}: '{}' is no offset in it; give a number of bytes from 0 to {}",
                                 path, word, size));
  }
  Answer answer;
  index.answer(Ask::random, {.item = static_cast<uint32_t>(*offset)}, {&answer, 1});
  const Position position = answer.location.range.start;
  return fmt::format("{}:{}\n", raw(position.line), raw(position.column));
}

std::string offset_at(const Contender& index, std::string_view word) {
  const size_t colon = word.find(':');
  const auto line = whole_number(word.substr(0, colon), largest);
  const auto column = whole_number(word.substr(colon + 1), largest);
  if (colon == std::string_view::npos || !line || !column) {
    throw InputError(
        fmt::format("'{}' is no position; give LINE:COL, both from 0 and below 2^32", word));
  }
  Answer answer;
  index.answer(Ask::resolve, {.position = {static_cast<Line>(*line), static_cast<Column>(*column)}},
               {&answer, 1});
  return fmt::format("{}\n", answer.number);
}

}  // namespace

int inspect(const InspectOptions& options) {
  if (options.file.ends_with(".cbor")) {
    if (!options.layout.empty() || !options.offsets.empty() || !options.positions.empty()) {
      throw InputError("a file of types says how it is laid out; give it no option");
    }
    fmt::print("{}", type_file_lines(options.file));
    return 0;
  }
  const bool converts = !options.offsets.empty() || !options.positions.empty();
  if (!converts && !options.index.empty()) throw InputError("--index needs --offset or --position");
  const Entry& entry =
      converts ? inspected(Study::indexes, options.index) : inspected(Study::spans, options.layout);
  const Encoding encoding = choose_encoding(options.reading);
  Languages languages(options.reading.trivia);
  const LoadOptions loading = choose_loading(options.reading, languages);
  if (is_tape(options.file) && !converts) {
    print_tape(entry, load_corpus(options.file, languages, loading), encoding);
    return 0;
  }
  // A line index reads any text, and needs no language.
  SourceFile file;
  if (converts) {
    file.text = PaddedText(read_source(options.file, loading.source_encoding));
  } else {
    file = load_file(options.file, languages, loading);
  }
  const std::array files{&std::as_const(file)};
  const auto contender = entry.make({files, {encoding}});
  contender->build(0);
  if (!converts) print_items(*contender, file);
  std::string lines;
  for (const std::string& word : options.offsets) {
    lines += position_at(*contender, word, options.file, file.text.view().size());
  }
  for (const std::string& word : options.positions) lines += offset_at(*contender, word);
  fmt::print("{}", lines);
  return 0;
}

}  // namespace locbench
