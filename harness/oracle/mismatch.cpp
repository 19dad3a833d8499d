#include "harness/oracle/mismatch.hpp"

#include <fmt/format.h>

#include "corpora/front_end/language.hpp"
#include "corpora/front_end/parser.hpp"

namespace locbench {
namespace {

std::string words(Position position) {
  return fmt::format("{}:{}", raw(position.line), raw(position.column));
}

std::string words(Range range) { return words(range.start) + "-" + words(range.end); }

std::string item_words(const SourceFile& file, const Query& query) {
  const Span span = query.is_node ? file.nodes[query.item].span : file.tokens[query.item].span;
  const std::string_view kind = query.is_node
                                    ? node_kind_name(*file.language, file.nodes[query.item].kind)
                                    : token_kind_name(*file.language, file.tokens[query.item].kind);
  return fmt::format("{} {} ({}, bytes {} to {})", query.is_node ? "node" : "token", query.item,
                     kind, raw(span.start), raw(span.end));
}

std::string question(const Mismatch& mismatch) {
  const Query& query = mismatch.query;
  const Ask ask = mismatch.ask;
  if (ask == Ask::resolve) return "the offset of " + words(query.position);
  if (ask == Ask::hover) return "the innermost node at " + words(query.position);
  if (ask == Ask::range) {
    return fmt::format("offsets {} to {}", query.item, query.item + query.argument);
  }
  if (mismatch.study == Study::indexes) return fmt::format("offset {}", query.item);
  const std::string item = item_words(*mismatch.file, query);
  if (ask == Ask::contains) return item + " as seen from " + words(query.position);
  if (ask == Ask::child) return fmt::format("child name {} of {}", +query.argument, item);
  return ask == Ask::ordered ? item + ", converted in order" : item;
}

std::string answer_words(const Mismatch& mismatch, const Answer& answer) {
  constexpr std::array sides{"behind", "around", "ahead"};
  const Location& location = answer.location;
  switch (mismatch.ask) {
    case Ask::resolve:
      return std::to_string(answer.number);
    case Ask::hover:
      return answer.number == 0 ? "none" : fmt::format("node {}", answer.number - 1);
    case Ask::contains:
      return answer.number < sides.size() ? sides[answer.number] : "no side";
    case Ask::range:
      return words(location.range);
    default:
      if (mismatch.study == Study::indexes) return words(location.range.start);
      if (location == Location{}) return "no location";
      // A wrong URI may point anywhere, so it is never read.
      return words(location.range) + (location.uri == &mismatch.file->uri ? "" : " of another URI");
  }
}

}  // namespace

std::string describe(const Mismatch& mismatch) {
  return fmt::format("{}: {}: answered {}, expected {}", mismatch.file->uri, question(mismatch),
                     answer_words(mismatch, mismatch.given),
                     answer_words(mismatch, mismatch.expected));
}

}  // namespace locbench
