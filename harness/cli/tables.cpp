#include "harness/cli/tables.hpp"

#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/input/encoding.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/selection.hpp"
#include "harness/runtimes/modelling.hpp"

namespace locbench {
namespace {

std::string tape_line(const CorpusFacts& corpus) {
  std::vector<std::string> changes;
  for (auto [name, count] : corpus.normalised) {
    std::ranges::replace(name, '_', ' ');
    if (count > 0)
      changes.push_back(fmt::format("{} {}", grouped(static_cast<int64_t>(count)), name));
  }
  if (corpus.normalised.empty()) return "";
  if (changes.empty()) return "Replayed as it is.\n";
  return fmt::format("Replayed, and normalised: {}.\n", fmt::join(changes, ", "));
}

/// The commonest first.
std::string languages_of(const CorpusFacts& corpus) {
  std::vector<std::pair<std::string, int64_t>> counts(corpus.languages.begin(),
                                                      corpus.languages.end());
  std::ranges::stable_sort(counts, std::greater(), [](const auto& one) { return one.second; });
  std::string text;
  for (const auto& [name, files] : counts) {
    text += fmt::format("{} {} {}", text.empty() ? "; files by language:" : ",", grouped(files),
                        printable(name));
  }
  return text;
}

/// Those have tables of their own.
bool is_of_a_module(const Row& row) { return row.notes.contains("sampled_items"); }

std::string study_tables(const Results& results, const Row& first, const std::string& title,
                         bool with_classes) {
  Section section{.title = title, .runtime = first.runtime, .with_classes = with_classes};
  for (const Row& row : results.rows) {
    if (row.corpus == first.corpus && row.study == first.study && !is_of_a_module(row)) {
      section.rows.push_back(&row);
    }
  }
  for (const SubjectFacts& subject : results.subjects) {
    if (subject.span && !subject.span->module.empty()) continue;
    if (subject.study == first.study) section.subjects.push_back(subject.about);
  }
  if (first.origin == "modelled") return model_table(section);
  const Verdict& verdict = first.verdict;
  if (!verdict.has_figures() && !verdict.fails_the_run() &&
      std::ranges::all_of(section.rows,
                          [&](const Row* row) { return row->verdict.reason == verdict.reason; })) {
    return fmt::format("\n{}: not measured: {}\n", title, printable(verdict.reason));
  }
  return study_named(first.study).tables(section);
}

}  // namespace

std::string to_tables(const Results& results, bool with_classes) {
  std::string text;
  for (const CorpusFacts& corpus : results.corpora) {
    const auto count = [](uint64_t figure) { return grouped(static_cast<int64_t>(figure)); };
    text += fmt::format("\n== {}{}: {} file{}, {} bytes, {} tokens, {} nodes{}\n",
                        printable(corpus.name), corpus.generated ? " (generated)" : "",
                        count(corpus.files), corpus.files == 1 ? "" : "s", count(corpus.bytes),
                        count(corpus.tokens), count(corpus.nodes), languages_of(corpus));
    text += tape_line(corpus);
    Names titles;
    for (const Row& row : results.rows) {
      // A runtime that has only footprints is a column of another's table.
      if (row.corpus != corpus.name || row.metric == "footprint_bytes" || is_of_a_module(row)) {
        continue;
      }
      const std::string title = row.study + (row.runtime == "glibc" ? "" : " under " + row.runtime);
      if (std::ranges::count(titles, title) > 0) continue;
      text += study_tables(results, row, titles.emplace_back(title), with_classes);
    }
  }
  return text;
}

int tell_of_failures(const std::vector<Row>& rows) {
  int status = 0;
  std::set<std::string> told;
  for (const Row& row : rows) {
    const Verdict& verdict = row.verdict;
    if (verdict.fails_the_run()) status = exit_failed;
    if (!verdict.fails_the_run() && verdict.status != Status::limit) continue;
    const std::string line = fmt::format("{} on {}: {}: {}", row.subject, row.corpus,
                                         verdict.status_name(), verdict.reason);
    if (told.insert(line).second) fmt::print(stderr, "locbench: {}\n", printable(line));
  }
  return status;
}

}  // namespace locbench
