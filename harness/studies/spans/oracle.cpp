#include "harness/studies/spans/oracle.hpp"

#include <fmt/format.h>

namespace locbench {
namespace {

std::string question_words(SpanQuery kind, const Query& query, const SourceFile& file) {
  if (kind == SpanQuery::hover) return "the innermost node at " + words(query.position);
  const std::string item = item_words(query, file);
  if (kind == SpanQuery::contains) return item + " as seen from " + words(query.position);
  if (kind == SpanQuery::offsets) return "the offsets of " + item;
  return kind == SpanQuery::ordered ? item + ", converted in order" : item;
}

std::string answer_words(SpanQuery kind, const Answer& answer, const SourceFile& file) {
  constexpr std::array sides{"behind", "around", "ahead"};
  const uint32_t number = answer.number;
  if (kind == SpanQuery::hover) return number == 0 ? "none" : fmt::format("node {}", number - 1);
  if (kind == SpanQuery::contains) return number < sides.size() ? sides[number] : "no side";
  if (kind != SpanQuery::offsets) return words(answer.location, file);
  if (!answer.span) return "no offsets";
  return fmt::format("bytes {} to {}", raw(answer.span->start), raw(answer.span->end));
}

}  // namespace

uint32_t kind_of_item(const SourceFile& file, const Query& query) {
  return query.is_node ? file.nodes[query.item].kind : file.tokens[query.item].kind;
}

SpanOracle::SpanOracle(const Corpus& corpus, Encoding encoding)
    : ItemRanges(corpus, encoding), first_file_(corpus.files.data()) {
  for (const SourceFile& file : corpus.files) {
    const uint32_t mark = byte_order_mark_size(file.text.view());
    const bool ascii = std::ranges::all_of(file.text.view().substr(mark),
                                           [](unsigned char byte) { return byte < 0x80; });
    texts_.push_back({mark, !ascii && encoding != Encoding::utf8});
  }
}

Queries SpanOracle::for_offsets(const Job& job, std::span<const Query> items) const {
  Queries queries(items.begin(), items.end());
  for (Query& query : queries) query.argument = text_facts(*job.files[query.file]).packed();
  return queries;
}

Answer SpanOracle::answer(SpanQuery kind, const SourceFile& file, const Query& query) const {
  if (kind == SpanQuery::offsets) {
    if (!locate(file, query.is_node, query.item)) return {};
    const Span span = query.is_node ? file.nodes[query.item].span : file.tokens[query.item].span;
    const Offset first{text_facts(file).first_column};
    return {.span = Span{std::max(span.start, first), std::max(span.end, first)}};
  }
  if (kind == SpanQuery::contains) {
    return {.number = raw(side(file, query.is_node, query.item, query.position))};
  }
  if (kind == SpanQuery::hover) return {.number = hover(file, query.position)};
  return {locate(file, query.is_node, query.item)};
}

Side SpanOracle::side(const SourceFile& file, bool is_node, uint32_t item,
                      Position position) const {
  const Location location = locate(file, is_node, item);
  if (!location || position < location.range.start) return Side::ahead;
  return position < location.range.end ? Side::around : Side::behind;
}

uint32_t SpanOracle::hover(const SourceFile& file, Position position) const {
  // From the root down. A node that isn't around the position is passed with all that is below it.
  uint32_t innermost = 0;
  uint32_t first = 0;
  for (auto after = static_cast<uint32_t>(file.nodes.size()); after > first;) {
    const uint32_t node = --after;
    const uint32_t first_below = node - file.nodes[node].descendants;
    if (side(file, true, node, position) == Side::around) {
      innermost = node + 1;
      first = first_below;
    } else {
      after = first_below;
    }
  }
  return innermost;
}

uint64_t SpanOracle::checksum(SpanQuery kind, const Job& job, std::span<const Query> queries,
                              uint32_t count) const {
  // A cursor is the layout's own, so it is checked by the containment test that uses it.
  if (kind == SpanQuery::resolve) return 0;
  uint64_t sum = 0;
  for (Query query : queries) {
    uint32_t length = kind == SpanQuery::ordered ? query.argument : 1;
    for (; length > 0 && count > 0; --length, --count, ++query.item) {
      const SourceFile& file = *job.files[query.file];
      sum += fold(answer(kind, file, query));
      if (kind != SpanQuery::hover) sum += kind_of_item(file, query);
    }
  }
  return sum;
}

void SpanOracle::check(const SpanInstance& layout, OffsetUnit offsets, Checker& checker) const {
  const auto is_right = [&](SpanQuery kind, const Query& query, const Answer& given) {
    const SourceFile& file = checker.file_of(query);
    const Answer expected = answer(kind, file, query);
    return given == expected ||
           checker.fail(query, question_words(kind, query, file), answer_words(kind, given, file),
                        answer_words(kind, expected, file));
  };
  const auto ask = [&](SpanQuery kind, const Query& query) {
    Answer given;
    layout.answer(kind, query, {&given, 1});
    return is_right(kind, query, given);
  };
  const auto probe_edges = [&](SpanQuery kind, Query query) {
    const Range edges = range(checker.file_of(query), query.is_node, query.item);
    for (const Position edge : {edges.start, edges.end}) {
      for (const Position position : positions_around(edge)) {
        query.position = position;
        ask(kind, query);
      }
    }
  };

  const Job& job = checker.job;
  for (uint32_t file = 0; file < job.files.size(); ++file) {
    if (job.settings.keeps_tokens) checker.add_items(file, false, job.files[file]->tokens.size());
    checker.add_items(file, true, job.files[file]->nodes.size());
  }
  std::array<Answer, Checker::longest_run> walked;
  checker.check_items([&](const Query& item, const Query& run) {
    if (item.item == run.item) layout.answer(SpanQuery::ordered, run, walked);
    const bool alone = ask(SpanQuery::random, item);
    const bool in_order = is_right(SpanQuery::ordered, item, walked[item.item - run.item]);
    if (const TextFacts text = text_facts(checker.file_of(item)); !text.must_recover(offsets)) {
      ask(SpanQuery::offsets, {item.file, item.item, {}, text.packed(), item.is_node});
    }
    if (checker.due(checker.terms.probe_stride)) probe_edges(SpanQuery::contains, item);
    if (checker.due(checker.terms.costly_stride)) probe_edges(SpanQuery::hover, item);
    return alone && in_order;
  });
}

}  // namespace locbench
