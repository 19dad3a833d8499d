#include "harness/oracle/oracle.hpp"

#include <algorithm>

namespace locbench {
namespace {

template <class Record>
std::vector<Range> ranges_of(const std::vector<Record>& records, const PositionTable& table) {
  std::vector<Range> ranges;
  ranges.reserve(records.size());
  for (const Record& record : records) ranges.push_back(table.range(record.span));
  return ranges;
}

template <class Record>
uint64_t sum_of(const std::vector<Record>& records) {
  uint64_t sum = 0;
  for (const Record& record : records) sum += fold(record);
  return sum;
}

class AlwaysRight final : public Contender {
 public:
  AlwaysRight(const Oracle& oracle, const Job& job) : oracle_(oracle), job_(job) {}

  uint64_t build(uint32_t file) override {
    return indexes() ? 0 : sum_of(job_.files[file]->tokens) + sum_of(job_.files[file]->nodes);
  }

  /// A workload adds the two stages' checksums, so one of them can stand for both.
  uint64_t lex() override { return build_whole(job_); }

  uint64_t walk() const override {
    uint64_t sum = 0;
    for (const SourceFile* file : job_.files) {
      for (const NodeRecord& node : file->nodes) sum += node.kind;
    }
    return sum;
  }

  uint64_t ask(Ask ask, std::span<const Query> queries, uint32_t count) override {
    if (ask == Ask::resolve && !indexes()) return 0;
    uint64_t sum = 0;
    for (Query query : queries) {
      uint32_t length = ask == Ask::ordered && !indexes() ? query.argument : 1;
      for (; length > 0 && count > 0; --length, --count, ++query.item) {
        sum += fold(oracle_.answer(ask, *job_.files[query.file], query));
      }
    }
    return sum;
  }

  void answer(Ask ask, const Query& query, std::span<Answer> answers) const override {
    Query next = query;
    for (Answer& answer : answers) {
      answer = oracle_.answer(ask, *job_.files[query.file], next);
      ++next.item;
    }
  }

 private:
  bool indexes() const { return oracle_.study() == Study::indexes; }

  const Oracle& oracle_;
  Job job_;
};

}  // namespace

Oracle::Oracle(const Corpus& corpus, Encoding encoding, Study study)
    : corpus_(&corpus), study_(study) {
  // These have oracles of their own.
  if (study == Study::retention || study == Study::types) return;
  for (const SourceFile& file : corpus.files) {
    PositionTable table(file.text.view(), encoding);
    if (study == Study::indexes) {
      tables_.push_back(std::move(table));
    } else {
      ranges_.push_back({ranges_of(file.tokens, table), ranges_of(file.nodes, table), {}});
      if (study == Study::children) ranges_.back().named = ranges_of(file.named, table);
    }
  }
}

std::unique_ptr<Contender> Oracle::contender(const Job& job) const {
  return std::make_unique<AlwaysRight>(*this, job);
}

Answer Oracle::answer(Ask ask, const SourceFile& file, const Query& query) const {
  if (study_ == Study::indexes) {
    const PositionTable& table = tables_[place(file)];
    const Span span{Offset{query.item}, Offset{query.item + query.argument}};
    if (ask == Ask::resolve) return {.number = raw(table.offset(query.position))};
    if (ask == Ask::range) return {{.range = table.range(span)}};
    return {{.range = {.start = table.position(span.start)}}};
  }
  if (ask == Ask::contains) {
    return {.number = raw(side(file, query.is_node, query.item, query.position))};
  }
  if (ask == Ask::hover) return {.number = hover(file, query.position)};
  if (ask == Ask::child) return {child(file, query)};
  return {locate(file, query.is_node, query.item)};
}

Range Oracle::range(const SourceFile& file, bool is_node, uint32_t item) const {
  if (study_ == Study::indexes) {
    return tables_[place(file)].range(is_node ? file.nodes[item].span : file.tokens[item].span);
  }
  const Ranges& ranges = ranges_[place(file)];
  return is_node ? ranges.nodes[item] : ranges.tokens[item];
}

Location Oracle::locate(const SourceFile& file, bool is_node, uint32_t item) const {
  if (is_node ? file.nodes[item].synthetic : file.tokens[item].synthetic) return {};
  return {&file.uri, range(file, is_node, item)};
}

Side Oracle::side(const SourceFile& file, bool is_node, uint32_t item, Position position) const {
  const Location location = locate(file, is_node, item);
  if (!location || position < location.range.start) return Side::ahead;
  return position < location.range.end ? Side::around : Side::behind;
}

uint32_t Oracle::hover(const SourceFile& file, Position position) const {
  // From the root down. A node that isn't around the position is passed with all that is below it.
  uint32_t innermost = 0;
  uint32_t floor = 0;
  for (auto after = static_cast<uint32_t>(file.nodes.size()); after > floor;) {
    const uint32_t node = --after;
    const uint32_t first_below = node - file.nodes[node].descendants;
    if (side(file, true, node, position) == Side::around) {
      innermost = node + 1;
      floor = first_below;
    } else {
      after = first_below;
    }
  }
  return innermost;
}

Location Oracle::child(const SourceFile& file, const Query& query) const {
  const NodeRecord& node = file.nodes[query.item];
  if (node.synthetic) return {};
  for (const NamedChild& child : node.named) {
    if (raw(child.name) == query.argument && child.present()) {
      return {&file.uri, ranges_[place(file)].named[&child - file.named.data()]};
    }
  }
  return {};
}

}  // namespace locbench
