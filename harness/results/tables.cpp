#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/format.h>

#include "corpora/input/encoding.hpp"
#include "harness/results/results.hpp"
#include "layouts/position.hpp"

namespace locbench {
namespace {

struct Heading {
  std::string_view metric;
  std::string_view words;
  std::string_view runtime = "glibc";
};

constexpr auto heap_headings = std::to_array<Heading>({
    {"bytes_per_item", "B/item"},
    {"bytes_per_node", "B/node"},
    {"bytes_per_source_byte", "B/source B"},
    {"retained_bytes", "retained B"},
    {"footprint_bytes", "glibc B"},
    {"footprint_bytes", "jemalloc B", "jemalloc"},
    {"allocations", "allocations"},
    {"padding_bytes", "padding B"},
    {"text_bytes", "text kept B"},
    {"wrong_share", "share wrong"},
});

constexpr auto time_headings = std::to_array<Heading>({
    {"lex_ns", "lex"},
    {"parse_ns", "parse"},
    {"build_ns", "build"},
    {"free_ns", "free"},
    {"convert_ordered_ns", "in order"},
    {"convert_random_ns", "random"},
    {"convert_chained_ns", "chained"},
    {"resolve_ordered_ns", "resolve in order"},
    {"resolve_ns", "resolve"},
    {"contains_ns", "contains"},
    {"hover_ns", "hover"},
    {"lookup_ns", "lookup"},
});

/// A table with a column for each value of one key of the variant.
struct Breakdown {
  std::string_view key;
  std::string_view metric;
  std::string_view title;
};

constexpr auto breakdowns = std::to_array<Breakdown>({
    {"children", "record_bytes", "heap bytes per node, by number of children"},
    {"scenario", "total_ns", "scenarios, CPU ns per item"},
    {"scenario", "peak_bytes", "scenarios, peak bytes above none"},
    {"encoding", "convert_random_ns", "CPU ns per offset at random, in other encodings"},
    {"file_size", "convert_random_ns", "CPU ns per offset at random, by file size"},
});

std::string grouped(int64_t count) {
  std::string digits = std::to_string(count);
  for (int at = static_cast<int>(digits.size()) - 3; at > (count < 0 ? 1 : 0); at -= 3) {
    digits.insert(at, 1, ',');
  }
  return digits;
}

std::string cell_of(const Row& row) {
  if (row.verdict.status == Status::unsupported) return "-";
  if (const auto* count = std::get_if<int64_t>(&row.value)) return grouped(*count);
  const auto* figure = std::get_if<double>(&row.value);
  if (figure == nullptr) return std::string(status_names[raw(row.verdict.status)]);
  if (!row.timing && *figure > 0 && *figure < 1) return fmt::format("{:#.3g}", *figure);
  if (!row.timing) return fmt::format("{:.2f}", *figure);
  const Estimate& time = row.timing->estimate;
  const int decimals = std::max(0, 2 - static_cast<int>(std::floor(std::log10(time.value))));
  const double margin = std::max(time.high - time.value, time.value - time.low) / time.value;
  return fmt::format("{}{:.{}f} ({:.0f}%)", row.verdict.status == Status::sampled ? "*" : "",
                     time.value, decimals, std::ceil(100 * margin));
}

/// Subjects and columns stand in the order in which they first come.
class Table {
 public:
  void add(const Row& row, const std::string& column) { add(row.subject, column, cell_of(row)); }

  bool empty() const { return cells_.empty(); }

  void add(std::string_view name, const std::string& column, std::string cell) {
    const std::string subject = printable(name);
    if (std::ranges::count(subjects_, subject) == 0) subjects_.push_back(subject);
    if (std::ranges::count(columns_, column) == 0) columns_.push_back(column);
    cells_[{subject, column}] = std::move(cell);
  }

  std::string text(std::string_view title) {
    if (empty()) return "";
    subjects_.insert(subjects_.begin(), "");
    std::vector<std::string> lines(subjects_.size());
    const size_t names = std::ranges::max(subjects_, {}, &std::string::size).size();
    for (size_t i = 0; i < lines.size(); ++i) lines[i] = fmt::format("{:<{}}", subjects_[i], names);
    for (const std::string& column : columns_) {
      cells_[{"", column}] = column;
      size_t width = 0;
      for (const std::string& name : subjects_)
        width = std::max(width, cells_[{name, column}].size());
      for (size_t i = 0; i < lines.size(); ++i) {
        lines[i] += fmt::format("  {:>{}}", cells_[{subjects_[i], column}], width);
      }
    }
    return fmt::format("\n{}\n{}\n", title, fmt::join(lines, "\n"));
  }

 private:
  std::vector<std::string> subjects_;
  std::vector<std::string> columns_;
  std::map<std::pair<std::string, std::string>, std::string> cells_;
};

Table plain_table(const std::vector<const Row*>& rows, std::span<const Heading> headings) {
  Table table;
  for (const Heading& heading : headings) {
    for (const Row* row : rows) {
      if (row->variant.empty() && row->metric == heading.metric &&
          row->runtime == heading.runtime) {
        table.add(*row, std::string(heading.words));
      }
    }
  }
  return table;
}

std::string study_tables(const std::string& study, const std::vector<const Row*>& rows,
                         const std::vector<SubjectFacts>& subjects) {
  const bool indexes = study == "indexes";
  Table heap = plain_table(rows, heap_headings);
  for (const SubjectFacts& subject : subjects) {
    const auto needs = names_of(subject.about.needs);
    if (heap.empty() || subject.study != study || needs.empty()) continue;
    heap.add(subject.about.name, "also needs", fmt::format("{}", fmt::join(needs, ",")));
  }
  std::string text = heap.text(study + (indexes ? ": heap" : ": heap above none"));
  text += plain_table(rows, time_headings)
              .text(study + (indexes ? ": CPU ns per query; build per byte of source"
                                     : ": CPU ns per token (lex), node (parse), item or query"));
  for (const Breakdown& breakdown : breakdowns) {
    Table table;
    for (const Row* row : rows) {
      const auto value = row->variant.find(std::string(breakdown.key));
      if (value != row->variant.end() && row->metric == breakdown.metric) {
        table.add(*row, value->second);
      }
    }
    text += table.text(fmt::format("{}: {}", study, breakdown.title));
  }
  return text;
}

}  // namespace

std::string to_tables(const Results& results) {
  std::string text;
  for (const CorpusFacts& corpus : results.corpora) {
    const auto count = [](uint64_t figure) { return grouped(static_cast<int64_t>(figure)); };
    text += fmt::format("\n== {}{}: {} file{}, {} bytes, {} tokens, {} nodes\n",
                        printable(corpus.name), corpus.generated ? " (generated)" : "",
                        count(corpus.files), corpus.files == 1 ? "" : "s", count(corpus.bytes),
                        count(corpus.tokens), count(corpus.nodes));
    std::vector<std::string> studies;
    std::map<std::string, std::vector<const Row*>> rows;
    for (const Row& row : results.rows) {
      if (row.corpus != corpus.name) continue;
      if (!rows.contains(row.study)) studies.push_back(row.study);
      rows[row.study].push_back(&row);
    }
    for (const std::string& study : studies)
      text += study_tables(study, rows[study], results.subjects);
  }
  if (std::ranges::any_of(results.rows, [](const Row& row) { return row.timing.has_value(); })) {
    text += "\nA time is a median, with the reach of its 95% interval. * was timed on a sample.\n";
  }
  return text;
}

}  // namespace locbench
