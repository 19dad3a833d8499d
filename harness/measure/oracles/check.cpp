#include "harness/measure/oracles/check.hpp"

#include <ctime>
#include <limits>

#include <fmt/format.h>

#include "corpora/front_end/language.hpp"
#include "corpora/front_end/parser.hpp"

namespace locbench {

void Checker::add_items(uint32_t file, bool is_node, size_t count) {
  if (file < terms.first_file || file >= terms.end_file) return;
  for (size_t first = 0; first < count; first += longest_run) {
    const auto length = static_cast<uint32_t>(std::min<size_t>(longest_run, count - first));
    runs_.push_back({file, static_cast<uint32_t>(first), {}, length, is_node});
  }
}

void Checker::check_items(const std::function<bool(const Query&, const Query&)>& is_right) {
  Random order(1);
  for (size_t left = runs_.size(); left > 1; --left) {
    std::swap(runs_[left - 1], runs_[order.below(left)]);
  }
  const std::clock_t start = std::clock();
  for (const Query& run : runs_) {
    report.items += run.argument;
    const bool late = report.checked > 0 &&
                      static_cast<double>(std::clock() - start) > terms.seconds * CLOCKS_PER_SEC;
    if (late || !report.mismatch.empty()) continue;
    for (uint32_t i = 0; i < run.argument; ++i, ++report.checked) {
      report.wrong += is_right({run.file, run.item + i, {}, 0, run.is_node}, run) ? 0 : 1;
    }
  }
}

bool Checker::fail(const Query& query, std::string_view question, std::string_view given,
                   std::string_view expected) {
  if (!terms.lossy && report.mismatch.empty()) {
    report.mismatch = fmt::format("{}: {}: answered {}, expected {}", file_of(query).uri, question,
                                  given, expected);
  }
  return false;
}

std::array<Position, 5> positions_around(Position position) {
  constexpr uint32_t far = std::numeric_limits<uint32_t>::max();
  const uint32_t column = raw(position.column);
  return {{position,
           {position.line, Column{column + 1}},
           {position.line, Column{column - std::min(column, 1U)}},
           {position.line, Column{column % 2 == 0 ? far : column + 100}},
           {Line{column % 2 == 0 ? far : raw(position.line) + 1}, position.column}}};
}

std::string words(Position position) {
  return fmt::format("{}:{}", raw(position.line), raw(position.column));
}

std::string words(Range range) { return words(range.start) + "-" + words(range.end); }

std::string words(const Location& location, const SourceFile& file) {
  if (location == Location{}) return "no location";
  // A wrong URI may point anywhere, so it is never read.
  return words(location.range) + (location.uri == &file.uri ? "" : " of another URI");
}

std::string item_words(const Query& query, const SourceFile& file) {
  const Span span = query.is_node ? file.nodes[query.item].span : file.tokens[query.item].span;
  const std::string_view kind = query.is_node
                                    ? node_kind_name(*file.language, file.nodes[query.item].kind)
                                    : token_kind_name(*file.language, file.tokens[query.item].kind);
  return fmt::format("{} {} ({}, bytes {} to {})", query.is_node ? "node" : "token", query.item,
                     kind, raw(span.start), raw(span.end));
}

void TextWithheld::flip() const {
  if (!withheld_) return;
  for (const SourceFile* file : files_) {
    const std::string_view text = file->text.view();
    // The bytes are a std::string's, and so not const themselves.
    for (char& byte : std::span(const_cast<char*>(text.data()), text.size())) {
      byte = static_cast<char>(byte ^ 0xAA);
    }
  }
}

}  // namespace locbench
