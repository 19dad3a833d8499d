#include "harness/studies/indexes/standalone/workloads.hpp"

#include <algorithm>
#include <memory>

#include "corpora/random.hpp"
#include "layouts/standalone/source_map.hpp"
#include "layouts/standalone/span_table.hpp"

namespace locbench {
namespace {

using standalone::LineTable;
using standalone::SpanTable;

constexpr uint32_t queries_per_run = 32768;
constexpr uint32_t edits_per_run = 16;

uint64_t fold(standalone::Position position) {
  return position.line + (uint64_t{position.column} << 32);
}
uint64_t fold(standalone::Range range) { return fold(range.start) + 2 * fold(range.end); }

SpanTable span_table_of(const SourceFile& file) {
  SpanTable::Builder builder(file.text.view());
  for (const TokenRecord& token : file.tokens)
    builder.token(raw(token.span.start), raw(token.span.end));
  for (const NodeRecord& node : file.nodes) {
    if (node.tokens.empty()) {
      builder.empty_node(raw(node.span.start));
    } else {
      builder.node(SpanTable::Token{raw(node.tokens.first)},
                   SpanTable::Token{raw(node.tokens.last())});
    }
  }
  return builder.finish();
}

/// All that any workload asks about one token.
struct TokenQuery {
  uint32_t file;
  uint32_t token;
  uint32_t node;
  uint32_t offset;
  standalone::Position position;
  standalone::Span span;
};

struct Built {
  explicit Built(const Corpus& all) : corpus(all) {
    for (const SourceFile& file : corpus.files) {
      tables.push_back(span_table_of(file));
      mapped.push_back(map.add_without_text(file.uri, file.text.view()));
      tokens_up_to.push_back((tokens_up_to.empty() ? 0 : tokens_up_to.back()) + file.tokens.size());
      if (file.text.view().size() > largest.size()) largest = file.text.view();
    }
  }

  void draw(uint64_t seed, bool in_order) {
    Random random(seed);
    queries.clear();
    for (uint64_t next = random.below(corpus.tokens); queries.size() < queries_per_run;
         next = in_order ? (next + 1) % corpus.tokens : random.below(corpus.tokens)) {
      const auto place = static_cast<uint32_t>(std::ranges::upper_bound(tokens_up_to, next) -
                                               tokens_up_to.begin());
      const SourceFile& file = corpus.files[place];
      const auto token = static_cast<uint32_t>(next + file.tokens.size() - tokens_up_to[place]);
      const auto [start, end] = file.tokens[token].span;
      queries.push_back({place, token, static_cast<uint32_t>(random.below(file.nodes.size())),
                         raw(start), tables[place].lines().position(raw(start)),
                         mapped[place]->span(raw(start), raw(end))});
    }
  }

  const Corpus& corpus;
  std::vector<SpanTable> tables;
  standalone::SourceMap map;
  std::vector<const standalone::SourceMap::File*> mapped;
  std::vector<uint64_t> tokens_up_to;
  std::vector<TokenQuery> queries;
  std::string_view largest;
  LineTable edited;
  std::vector<standalone::Position> carets;
};

Workload queries(const std::shared_ptr<Built>& built, std::string_view name, auto ask,
                 bool in_order = false) {
  return {name, queries_per_run,
          [built, ask] {
            uint64_t sum = 0;
            for (const TokenQuery& query : built->queries) sum += ask(*built, query);
            return sum;
          },
          [built, in_order](uint64_t seed) { built->draw(seed, in_order); }};
}

Workload builds(const Corpus& corpus, std::string_view name, auto build) {
  return {name, corpus.tokens + corpus.nodes,
          [&corpus, build] {
            uint64_t sum = 0;
            for (const SourceFile& file : corpus.files) sum += build(file);
            return sum;
          },
          [](uint64_t /*seed*/) {}};
}

/// Calls `update(built, caret)` for places at random in the largest file.
Workload edits(const std::shared_ptr<Built>& built, std::string_view name, auto update) {
  return {name, edits_per_run,
          [built, update] {
            for (const standalone::Position caret : built->carets) update(*built, caret);
            return fold(built->edited.position(built->edited.size()));
          },
          [built](uint64_t seed) {
            Random random(seed);
            built->edited = LineTable(built->largest);
            built->carets.resize(edits_per_run);
            for (standalone::Position& caret : built->carets) {
              caret = built->edited.position(random.below(built->largest.size() + 1));
            }
          }};
}

}  // namespace

std::vector<Workload> LOCBENCH_WORKLOADS(const Corpus& corpus) {
  using Query = const TokenQuery&;
  using Caret = standalone::Position;
  const auto built = std::make_shared<Built>(corpus);
  const auto position = [](const Built& all, Query query) {
    return fold(all.tables[query.file].lines().position(query.offset));
  };
  const auto range = [](const Built& all, Query query, auto item) {
    return fold(all.tables[query.file].range(item).value_or(standalone::Range{}));
  };
  return {
      builds(corpus, "line_table.hpp: building",
             [](const SourceFile& file) { return LineTable(file.text.view()).line_count(); }),
      queries(built, "line_table.hpp: offset to position, at random", position),
      queries(built, "line_table.hpp: offset to position, in order", position, true),
      queries(built, "line_table.hpp: position to offset",
              [](const Built& all, Query query) {
                return all.tables[query.file].lines().offset(query.position);
              }),
      edits(built, "line_table.hpp: building the largest file again",
            [](Built& all, Caret /*caret*/) { all.edited = LineTable(all.largest); }),
      edits(built, "line_table.hpp: typing a letter",
            [](Built& all, Caret caret) { all.edited.edit(caret, caret, "a"); }),
      edits(built, "line_table.hpp: typing a line end",
            [](Built& all, Caret caret) { all.edited.edit(caret, caret, "\n"); }),
      queries(built, "source_map.hpp: locating a span",
              [](const Built& all, Query query) { return fold(all.map.locate(query.span).range); }),
      builds(corpus, "span_table.hpp: building",
             [](const SourceFile& file) { return span_table_of(file).node_count(); }),
      queries(built, "span_table.hpp: locating a token",
              [range](const Built& all, Query query) {
                return range(all, query, SpanTable::Token{query.token});
              }),
      queries(built, "span_table.hpp: locating a node", [range](const Built& all, Query query) {
        return range(all, query, SpanTable::Node{query.node});
      })};
}

}  // namespace locbench
