#include <algorithm>

#include <fmt/format.h>

#include "corpora/front_end/parser.hpp"
#include "corpora/json/field.hpp"
#include "harness/cli/inputs.hpp"
#include "harness/cli/selection.hpp"
#include "harness/studies/indexes/instance.hpp"
#include "harness/studies/spans/instance.hpp"
#include "harness/studies/types/image.hpp"

namespace locbench {
namespace {

struct InspectOptions {
  std::string file;
  std::string layout;
  std::string index;
  Names offsets;
  Names positions;
  ReadingOptions reading;
};

constexpr uint64_t largest = std::numeric_limits<uint32_t>::max();

/// The one that is named, or the study's first.
const Subject& inspected(std::string_view study, const std::string& name) {
  const auto all = subjects_of(study);
  const Subject& subject = name.empty() ? **std::ranges::find(all, false, &Subject::is_baseline)
                                        : choose_subject(study, name);
  if (subject.is_baseline || subject.peer != nullptr) {
    throw InputError(fmt::format("'{}' can't be asked for locations; name another", name));
  }
  return subject;
}

/// `lead` is any keys that come first.
void print_item(const SpanInstance& layout, const Query& query, std::string_view lead,
                std::string_view kind, Span span) {
  Answer answer;
  layout.answer(SpanQuery::random, query, {&answer, 1});
  const auto [start, end] = answer.location.range;
  const std::string place = fmt::format(
      R"("offset":{},"end_offset":{},"start":[{},{}],"end":[{},{}])", raw(span.start),
      raw(span.end), raw(start.line), raw(start.column), raw(end.line), raw(end.column));
  fmt::print(R"({{{}"item":"{}","kind":{},{}}})"
             "\n",
             lead, query.is_node ? "node" : "token", json_string(kind),
             answer.location ? place : R"("synthetic":true)");
}

void print_items(const Subject& subject, const SourceFile& file, Encoding encoding,
                 std::string_view lead = "") {
  const std::array files{&file};
  const auto layout = subject.make<SpanInstance>({files, {encoding}});
  layout->build(0);
  for (uint32_t i = 0; i < file.tokens.size(); ++i) {
    const TokenRecord& token = file.tokens[i];
    print_item(*layout, {.item = i}, lead, token_kind_name(*file.language, token.kind), token.span);
  }
  for (uint32_t i = 0; i < file.nodes.size(); ++i) {
    const NodeRecord& node = file.nodes[i];
    print_item(*layout, {.item = i, .is_node = true}, lead,
               node_kind_name(*file.language, node.kind), node.span);
  }
}

void print_tape(const Subject& subject, const Corpus& tape, Encoding encoding) {
  if (subject.about.needs.lexer) {
    throw InputError(fmt::format("{} re-lexes, and can't answer for a tape; name another layout",
                                 subject.about.name));
  }
  for (const SourceFile& file : tape.files) {
    print_items(subject, file, encoding, fmt::format(R"("file":{},)", json_string(file.uri)));
  }
}

std::string position_at(const IndexInstance& index, const std::string& word,
                        const std::string& path, size_t size) {
  const auto offset = whole_number(word, size);
  if (!offset) {
    throw InputError(fmt::format("{}: '{}' is no offset in it; give a number of bytes from 0 to {}",
                                 path, word, size));
  }
  const Answer answer =
      index.answer(IndexQuery::position, {.item = static_cast<uint32_t>(*offset)});
  const Position position = answer.location.range.start;
  return fmt::format("{}:{}\n", raw(position.line), raw(position.column));
}

std::string offset_at(const IndexInstance& index, std::string_view word) {
  const size_t colon = word.find(':');
  const auto line = whole_number(word.substr(0, colon), largest);
  const auto column = whole_number(word.substr(colon + 1), largest);
  if (colon == std::string_view::npos || !line || !column) {
    throw InputError(
        fmt::format("'{}' is no position; give LINE:COL, both from 0 and below 2^32", word));
  }
  const Answer answer = index.answer(
      IndexQuery::offset, {.position = {static_cast<Line>(*line), static_cast<Column>(*column)}});
  return fmt::format("{}\n", answer.number);
}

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
  const Subject& subject =
      converts ? inspected(indexes_study, options.index) : inspected(spans_study, options.layout);
  const Encoding encoding = options.reading.chosen_encoding();
  Languages languages(options.reading.trivia);
  const LoadOptions loading = options.reading.load_options(languages);
  if (!converts) {
    if (is_tape(options.file)) {
      print_tape(subject, load_corpus(options.file, languages, loading), encoding);
    } else {
      print_items(subject, load_file(options.file, languages, loading), encoding);
    }
    return 0;
  }
  // A line index reads any text, and needs no language.
  SourceFile file;
  file.text = PaddedText(read_source(options.file, loading.source_encoding));
  const std::array files{&std::as_const(file)};
  const auto index = subject.make<IndexInstance>({files, {encoding}});
  index->build();
  std::string lines;
  for (const std::string& word : options.offsets) {
    lines += position_at(*index, word, options.file, file.text.view().size());
  }
  for (const std::string& word : options.positions) lines += offset_at(*index, word);
  fmt::print("{}", lines);
  return 0;
}

}  // namespace

Subcommand inspect_command() {
  const auto own = std::make_shared<InspectOptions>();
  return {"inspect",
          "Show a layout's or a line index's answers",
          R"(Examples:
  locbench inspect a.ts --layout chunk-index       a JSON line for each token and node
  locbench inspect a.ts --offset 0,120             LINE:COL of each offset
  locbench inspect a.ts --position 3:14 --index rank)",
          {{"FILE", &own->file, "A source file, a tape, or a .cbor file of types", "", true},
           {"--layout", &own->layout, "A name from `list layouts`"},
           {"--offset", Option::List{&own->offsets}, "Byte offsets", "", false, {"--layout"}},
           {"--position",
            Option::List{&own->positions},
            "LINE:COL pairs, from 0",
            "",
            false,
            {"--layout", "--offset"}},
           {"--index", &own->index, "A name from `list indexes`", "", false, {"--layout"}},
           own->reading.language_option(),
           own->reading.encoding_option(),
           own->reading.source_encoding_option(),
           own->reading.trivia_option()},
          [own] { return inspect(*own); }};
}

}  // namespace locbench
