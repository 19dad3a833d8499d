#include "harness/results/migration.hpp"

#include <cmath>

namespace locbench {
namespace {

ItemFacts embedded_in(const Shape& shape) {
  const Slots slots = shape.embedded;
  const int64_t align = slots.pointers > 0 ? 8 : slots.words > 0 ? 4 : slots.halves > 0 ? 2 : 1;
  return {rounded_up(slots.bytes(), align), align};
}

/// What the items of the run's own tree hold of the layout. Each has 8 bytes of its own.
Amount bytes_in_items(const Results& results, const CorpusFacts& corpus,
                      const SubjectFacts& subject) {
  const bool objects = results.setting("host") == "objects";
  const auto each = [&](const ItemFacts& item) {
    return rounded_up(item.bytes + (objects && subject.about.needs.ordinal ? 4 : 0),
                      std::max<int64_t>(item.align, objects ? 8 : 4));
  };
  return corpus.nodes * each(subject.span->node) +
         (results.setting("keep") == "nodes" ? 0 : corpus.tokens * each(subject.span->token));
}

}  // namespace

uint64_t method_of(const Row& row, const Results& results) {
  const uint64_t method =
      std::max(1UL, std::strtoul(results.setting("method").c_str(), nullptr, 10));
  // In method 2, each query reads its item, and the scenarios ask for offsets and make edits.
  if (row.unit == "ns" || row.unit == "instructions" || row.variant.contains("scenario"))
    return method == 3 ? 2 : method;
  // Before method 3, an allocator rounded a layout's store together with padding of the harness's.
  const bool is_rounded = row.metric.ends_with("footprint_bytes") || row.metric == "overhead_bytes";
  return is_rounded && method >= 3 && (row.study == "spans" || row.study == "children") ? 3 : 1;
}

void migrate(Results& results) {
  if (results.context.contains("method")) return;
  const bool keeps_tokens = results.setting("keep") != "nodes";
  std::map<std::pair<std::string, std::string>, Amount> tables;
  std::vector<Row> added;
  for (SubjectFacts& subject : results.subjects) {
    if (subject.study != "spans" || subject.span) continue;
    SpanFacts& span =
        subject.span.emplace(embedded_in(subject.about.token), embedded_in(subject.about.node));
    for (const Row& row : results.rows) {
      const auto corpus = std::ranges::find(results.corpora, row.corpus, &CorpusFacts::name);
      if (row.subject != subject.about.name || row.study != "spans" || !row.variant.empty() ||
          !row.figure || corpus == results.corpora.end())
        continue;
      Amount& in_tables = tables[{row.corpus, row.subject}];
      if (row.metric == "side_table_bytes") in_tables = row.figure->value;
      if (row.metric != "retained_bytes") continue;
      if (row.origin == "modelled") {
        // A model's rows follow the measured ones, and give only the mean of all items.
        span.token.managed[row.runtime] = span.node.managed[row.runtime] = std::llround(per(
            row.figure->value - in_tables, corpus->nodes + (keeps_tokens ? corpus->tokens : 0)));
        continue;
      }
      Row& external = added.emplace_back(row.with(
          "external_bytes", row.figure->value - bytes_in_items(results, *corpus, subject)));
      external.variant["keep"] = keeps_tokens ? "tokens+nodes" : "nodes";
      external.origin = migrated_origin;
    }
  }
  results.rows.insert(results.rows.end(), added.begin(), added.end());
}

}  // namespace locbench
