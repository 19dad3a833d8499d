// The tables that commands print, the same for every study.
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/input/encoding.hpp"
#include "harness/results/metrics.hpp"
#include "harness/results/table.hpp"

namespace locbench {
namespace {

std::string tape_line(const CorpusFacts& corpus) {
  std::vector<std::string> changes;
  for (auto [name, count] : corpus.normalised) {
    std::ranges::replace(name, '_', ' ');
    if (count > 0)
      changes.push_back(fmt::format("{} {}", grouped(static_cast<int64_t>(count)), name));
  }
  if (!corpus.is_tape()) return "";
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

/// Explains the marks that the rows' cells have.
std::string legend_of(std::span<const Row> rows) {
  std::set<std::string> reasons;
  for (const Row& row : rows) {
    if (row.verdict.status == Status::unverified && row.figure) reasons.insert(row.verdict.reason);
  }
  std::string text;
  if (std::ranges::any_of(rows, &Row::timed)) {
    text +=
        "A time is a median. The percentage is its distance from the farther end of its 95% "
        "confidence interval.\n";
  }
  const auto is_sampled = [](const Row& row) {
    return row.timed() && row.verdict.status == Status::sampled;
  };
  if (std::ranges::any_of(rows, is_sampled)) text += "* was timed on a sample of the queries.\n";
  for (const std::string& reason : reasons) text += fmt::format("? is unverified: {}.\n", reason);
  return text.empty() ? "" : "\n" + text;
}

/// Rows with the same title stand in one table.
std::string table_title(const Row& row) {
  const Metric& metric = metric_named(row.metric);
  // Each allocator's footprint is a column, also where that allocator had no run of its own.
  const bool is_native = row.runtime == "glibc" || row.metric == "footprint_bytes";
  std::string title = row.study + (is_native ? "" : " under " + row.runtime);
  if (row.notes.contains("sampled_items"))
    title = "JavaScript layouts in " + std::get<std::string>(row.notes.at("probe"));
  title += ": " + (row.unit == "ns"             ? "CPU ns"
                   : row.unit == "instructions" ? row.unit
                                                : metric.topic);
  for (const auto& [key, value] : row.variant)
    title += key == "implementation" ? "" : ", by " + key;
  return title + (row.origin == "modelled" ? ", modelled" : "");
}

std::string column_of(const Row& row) {
  const Metric& metric = metric_named(row.metric);
  std::string column = metric.column.empty() ? metric.name : metric.column;
  if (row.metric == "footprint_bytes") column = row.runtime + " B";
  if ((row.unit == "ns" || row.unit == "instructions") && !metric.per.empty())
    column += "/" + metric.per;
  return column + (row.notes.contains("replay") ? " (replay)" : "");
}

/// A column for each metric. With only one, the columns are its variants, or for the many owners of
/// a heap its subjects.
std::string table_text(const Results& results, const std::string& title,
                       const std::vector<const Row*>& rows) {
  const bool has_one_metric =
      std::ranges::all_of(rows, [&](const Row* row) { return row->metric == rows[0]->metric; });
  Table table;
  for (const Row* row : rows) {
    std::string variant;
    for (const auto& [key, value] : row->variant)
      variant += key == "implementation" ? "" : " " + value;
    const bool moved_nothing =
        row->metric == "effect_bytes" && row->figure && row->figure->value == 0;
    const std::string cell = moved_nothing ? "no effect" : cell_of(*row);
    if (variant.empty() || !has_one_metric) {
      table.add(row->subject + (variant.empty() ? "" : ":") + variant, column_of(*row), cell);
    } else if (row->variant.contains("owner")) {
      table.add(variant.substr(1), printable(row->subject), cell);
    } else {
      table.add(row->subject, printable(variant.substr(1)), cell);
    }
  }
  for (const Row* row : rows) {
    if (!row->variant.empty() || !row->metric.starts_with("bytes_per_")) continue;
    if (row->notes.contains("confirmed")) table.add(row->subject, "model", confirmation_of(*row));
    if (row->notes.contains("model"))
      table.add(row->subject, "model", fmt::to_string(std::get<double>(row->notes.at("model"))));
    for (const SubjectFacts& subject : results.subjects) {
      if (subject.study != row->study || subject.about.name != row->subject) continue;
      table.add(row->subject, "also needs",
                fmt::to_string(fmt::join(names_of(subject.about.needs), ",")));
    }
  }
  return table.text(title + (has_one_metric ? ": " + column_of(*rows[0]) : ""));
}

std::string corpus_tables(const Results& results, const std::string& corpus, bool with_classes) {
  // Dropped tokens hold no location, so a mean over all items would describe none of them.
  const bool by_node = std::ranges::count(results.rows, "bytes_per_kept_node", &Row::metric) > 0;
  std::vector<std::pair<std::string, std::vector<const Row*>>> tables;
  for (const Row& row : results.rows) {
    if (row.corpus != corpus || (row.variant.contains("class") && !with_classes) ||
        (by_node && row.metric == "bytes_per_item" && !row.variant.contains("class")))
      continue;
    const std::string title = table_title(row);
    auto table = std::ranges::find(tables, title, [](const auto& one) { return one.first; });
    (table != tables.end() ? *table : tables.emplace_back(title, 0)).second.push_back(&row);
  }
  std::string text;
  for (auto& [title, rows] : tables) {
    std::ranges::stable_sort(rows, {}, [](const Row* row) { return &metric_named(row->metric); });
    const Verdict& first = rows[0]->verdict;
    const auto has_same_reason = [&](const Row* row) {
      return !row->figure && row->verdict.reason == first.reason;
    };
    text += !first.fails_the_run() && std::ranges::all_of(rows, has_same_reason)
                ? fmt::format("\n{}: not measured: {}\n", title, printable(first.reason))
                : table_text(results, title, rows);
  }
  return text;
}

}  // namespace

std::string to_tables(const Results& results, bool with_classes) {
  std::string text;
  for (const CorpusFacts& corpus : results.corpora) {
    const std::string tables = corpus_tables(results, corpus.name, with_classes);
    if (tables.empty()) continue;
    const auto count = [](uint64_t figure) { return grouped(static_cast<int64_t>(figure)); };
    text += fmt::format("\n== {}{}: {} file{}, {} bytes, {} tokens, {} nodes{}\n",
                        printable(corpus.name), corpus.generated ? " (generated)" : "",
                        count(corpus.files), corpus.files == 1 ? "" : "s", count(corpus.bytes),
                        count(corpus.tokens), count(corpus.nodes), languages_of(corpus));
    text += tape_line(corpus) + tables;
  }
  return text + legend_of(results.rows);
}

int tell_of_failures(const std::vector<Row>& rows) {
  int status = 0;
  std::set<std::string> told;
  for (const Row& row : rows) {
    const Verdict& verdict = row.verdict;
    if (verdict.fails_the_run()) status = 1;
    if (!verdict.fails_the_run() && verdict.status != Status::limit) continue;
    const std::string line = fmt::format("{} on {}: {}: {}", row.subject, row.corpus,
                                         verdict.status_name(), verdict.reason);
    if (told.insert(line).second) fmt::print(stderr, "locbench: {}\n", printable(line));
  }
  return status;
}

}  // namespace locbench
