#include "harness/oracle/check.hpp"

#include <algorithm>
#include <array>
#include <ctime>
#include <limits>
#include <vector>

#include "corpora/random.hpp"
#include "harness/oracle/mismatch.hpp"

namespace locbench {
namespace {

/// Short enough that a slow contender meets the clock often.
constexpr uint32_t stretch_length = 509;

/// Stretches of consecutive items, as `ordered` queries. A line index's items are a file's bytes.
std::vector<Query> stretches(const Job& job, Study study) {
  std::vector<Query> all;
  const auto cut = [&](uint32_t file, bool is_node, size_t count) {
    for (size_t first = 0; first < count; first += stretch_length) {
      const auto length = static_cast<uint32_t>(std::min<size_t>(stretch_length, count - first));
      all.push_back({file, static_cast<uint32_t>(first), {}, length, is_node});
    }
  };
  for (uint32_t file = 0; file < job.files.size(); ++file) {
    const SourceFile& source = *job.files[file];
    if (study == Study::indexes) {
      cut(file, false, source.text.view().size() + 1);
      continue;
    }
    if (study == Study::spans && job.settings.keeps_tokens) cut(file, false, source.tokens.size());
    cut(file, true, source.nodes.size());
  }
  Random random(1);
  for (size_t left = all.size(); left > 1; --left)
    std::swap(all[left - 1], all[random.below(left)]);
  return all;
}

/// The position itself, its neighbours, one past its line's end and one past the file's.
std::array<Position, 5> around(Position position) {
  constexpr uint32_t far = std::numeric_limits<uint32_t>::max();
  const uint32_t column = raw(position.column);
  return {{position,
           {position.line, Column{column + 1}},
           {position.line, Column{column - std::min(column, 1U)}},
           {position.line, Column{column % 2 == 0 ? far : column + 100}},
           {Line{column % 2 == 0 ? far : raw(position.line) + 1}, position.column}}};
}

class Checker {
 public:
  Checker(const Contender& contender, const Job& job, const Oracle& oracle, const CheckTerms& terms)
      : contender_(contender), job_(job), oracle_(oracle), terms_(terms) {}

  CheckReport run() {
    const std::clock_t start = std::clock();
    for (const Query& stretch : stretches(job_, oracle_.study())) {
      report_.items += stretch.argument;
      const bool late = report_.checked > 0 &&
                        static_cast<double>(std::clock() - start) > terms_.seconds * CLOCKS_PER_SEC;
      if (!late && report_.mismatch.empty()) check(stretch);
    }
    return report_;
  }

 private:
  void check(const Query& stretch) {
    const Study study = oracle_.study();
    if (study == Study::spans) {
      contender_.answer(Ask::ordered, stretch, std::span(walked_).first(stretch.argument));
    }
    Query query = stretch;
    query.argument = 0;
    for (uint32_t i = 0; i < stretch.argument; ++i, ++query.item, ++report_.checked) {
      bool right = agrees(Ask::random, query);
      if (study == Study::spans) right = agrees(Ask::ordered, query, walked_[i]) && right;
      report_.wrong += right ? 0 : 1;
      if (study == Study::children) probe_children(query);
      if (study == Study::indexes && due(terms_.probe_stride)) probe_index(query);
      if (study == Study::spans && due(terms_.probe_stride)) probe_edges(Ask::contains, query);
      if (study == Study::spans && due(terms_.hover_stride)) probe_edges(Ask::hover, query);
    }
  }

  bool due(uint32_t stride) const { return report_.checked % stride == 0; }

  void probe_edges(Ask ask, Query query) {
    const Range range = oracle_.range(file_of(query), query.is_node, query.item);
    for (const Position edge : {range.start, range.end}) {
      for (const Position position : around(edge)) {
        query.position = position;
        agrees(ask, query);
      }
    }
  }

  void probe_children(Query query) {
    for (const NamedChild& child : file_of(query).nodes[query.item].named) {
      query.argument = raw(child.name);
      agrees(Ask::child, query);
    }
    // Mostly a name that the node doesn't have.
    query.argument = random_.below(24);
    agrees(Ask::child, query);
  }

  void probe_index(Query query) {
    const SourceFile& file = file_of(query);
    const size_t rest = file.text.view().size() - query.item;
    query.argument = random_.below(std::min<size_t>(rest, random_.below(8) == 0 ? 5000 : 20) + 1);
    agrees(Ask::range, query);
    query.argument = 0;
    for (const Position position :
         around(oracle_.answer(Ask::random, file, query).location.range.start)) {
      query.position = position;
      agrees(Ask::resolve, query);
    }
  }

  bool agrees(Ask ask, const Query& query) {
    Answer given;
    contender_.answer(ask, query, {&given, 1});
    return agrees(ask, query, given);
  }

  bool agrees(Ask ask, const Query& query, const Answer& given) {
    const Answer expected = oracle_.answer(ask, file_of(query), query);
    if (given == expected) return true;
    if (!terms_.lossy && report_.mismatch.empty()) {
      report_.mismatch = describe({oracle_.study(), ask, &file_of(query), query, given, expected});
    }
    return false;
  }

  const SourceFile& file_of(const Query& query) const { return *job_.files[query.file]; }

  const Contender& contender_;
  const Job& job_;
  const Oracle& oracle_;
  CheckTerms terms_;
  Random random_{1};
  CheckReport report_;
  std::array<Answer, stretch_length> walked_;
};

}  // namespace

CheckReport check_answers(const Contender& contender, const Job& job, const Oracle& oracle,
                          const CheckTerms& terms) {
  return Checker(contender, job, oracle, terms).run();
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
