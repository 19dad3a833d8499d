#include "harness/runtimes/agreement.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "corpora/front_end/front_end.hpp"
#include "corpora/front_end/parser.hpp"
#include "corpora/input/encoding.hpp"
#include "harness/results/metrics.hpp"
#include "harness/results/table.hpp"

namespace locbench {
namespace {

void add_tree(const SourceFile& file, ParserTally& tally) {
  tally.tokens += std::ssize(file.tokens);
  tally.nodes += std::ssize(file.nodes);
  // From the root down: for each open ancestor, the first node below it.
  std::vector<size_t> subtree_starts;
  size_t outside_errors = file.nodes.size();
  for (size_t id = file.nodes.size(); id-- > 0;) {
    const NodeRecord& node = file.nodes[id];
    while (!subtree_starts.empty() && subtree_starts.back() > id) subtree_starts.pop_back();
    subtree_starts.push_back(id - node.descendants);
    tally.depth = std::max(tally.depth, std::ssize(subtree_starts));
    const std::string_view kind = node_kind_name(*file.language, node.kind);
    if (id < outside_errors && (kind == "ERROR" || kind == "error")) {
      tally.error_bytes += node.span.width();
      outside_errors = subtree_starts.back();
    }
  }
}

/// Those that hold more than white space.
std::vector<TokenRecord> solid_tokens(const SourceFile& file, ParserTally& tally) {
  std::vector<TokenRecord> solid;
  for (const TokenRecord& token : file.tokens) {
    const auto text = file.text.view().substr(raw(token.span.start), token.span.width());
    if (text.find_first_not_of(" \t\r\n") != std::string_view::npos) solid.push_back(token);
  }
  tally.set_aside += std::ssize(file.tokens) - std::ssize(solid);
  return solid;
}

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

}  // namespace

void Agreement::add(const SourceFile& taped, const SourceFile& ours) {
  add_tree(taped, real);
  add_tree(ours, built_in);
  const std::vector<TokenRecord> theirs = solid_tokens(taped, real);
  int64_t accounted = 0;
  auto first = theirs.begin();
  for (const TokenRecord& token : solid_tokens(ours, built_in)) {
    while (first != theirs.end() && first->span.start < token.span.start) ++first;
    auto end = first;
    while (end != theirs.end() && end->span.end <= token.span.end) ++end;
    const bool covers = first != end && Span{first->span.start, end[-1].span.end} == token.span;
    const std::string_view kind = token_kind_name(*ours.language, token.kind);
    // Parsers cut templates and strings into pieces, each in its own way. The ends must agree.
    if (covers && (kind == "template" || (kind == "string" && end - first > 1))) {
      real.set_aside += end - first - 1;
    } else if (!covers || end - first > 1) {
      ++built_in.unmatched;
      continue;
    }
    accounted += end - first;
  }
  real.unmatched += std::ssize(theirs) - accounted;
}

std::string add_agreement(const Corpus& tape, const LoadOptions& loading,
                          const Languages& languages, std::vector<Row>& rows) {
  const Agreement agreement = agreement_on(tape, loading, languages);
  Table table;
  add_rows(tape, "real", agreement.real, table, rows);
  add_rows(tape, "built-in", agreement.built_in, table, rows);
  return table.text(printable(fmt::format("{}: {}", tape.name, tape.description)));
}

}  // namespace locbench
