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
  /// Empty for that of the table.
  std::string_view runtime;
};

constexpr auto heap_headings = std::to_array<Heading>({
    {"bytes_per_item", "B/item"},
    {"bytes_per_node", "B/node"},
    {"bytes_per_source_byte", "B/source B"},
    {"retained_bytes", "retained B"},
    {"footprint_bytes", "glibc B", "glibc"},
    {"footprint_bytes", "jemalloc B", "jemalloc"},
    {"allocations", "allocations"},
    {"text_bytes", "text kept B"},
    {"wrong_share", "share wrong"},
});

constexpr auto part_headings = std::to_array<Heading>({
    {"payload_bytes", "payload"},
    {"pointer_bytes", "pointers"},
    {"padding_bytes", "padding"},
    {"side_table_bytes", "side tables"},
    {"spare_bytes", "spare capacity"},
    {"overhead_bytes", "allocator overhead"},
});

constexpr auto witness_headings = std::to_array<Heading>({
    {"heaptrack_allocations", "heaptrack allocations"},
    {"heaptrack_allocated_bytes", "heaptrack allocated B"},
    {"heaptrack_retained_bytes", "heaptrack retained B"},
    {"jemalloc_allocated_bytes", "jemalloc allocated B"},
    {"jemalloc_retained_bytes", "jemalloc retained B"},
    {"peak_resident_bytes", "peak resident B"},
    {"page_faults", "page faults"},
});

constexpr auto class_headings = std::to_array<Heading>({
    {"retained_bytes", "retained B"},
    {"retained_blocks", "blocks"},
    {"allocated_bytes", "allocated B"},
    {"allocations", "allocations"},
});

/// A metric is one of these phases, and then `_ns` or `_instructions`.
constexpr auto phase_headings = std::to_array<Heading>({
    {"lex", "lex"},
    {"parse", "parse"},
    {"build", "build"},
    {"free", "free"},
    {"convert_ordered", "in order"},
    {"convert_random", "random"},
    {"convert_chained", "chained"},
    {"resolve_ordered", "resolve in order"},
    {"resolve", "resolve"},
    {"contains", "contains"},
    {"hover", "hover"},
    {"lookup", "lookup"},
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
    {"scenario", "total_instructions", "scenarios, instructions per item"},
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

/// The rows of one study on one corpus, under one runtime.
struct Section {
  std::string title;
  std::string study;
  std::string runtime;
  /// Of all runtimes.
  std::vector<const Row*> rows;

  Table plain(std::span<const Heading> headings, std::string_view ending = "") const {
    Table table;
    for (const Heading& heading : headings) {
      const std::string metric = fmt::format("{}{}", heading.metric, ending);
      for (const Row* row : rows) {
        if (row->variant.empty() && row->metric == metric &&
            row->runtime == (heading.runtime.empty() ? runtime : heading.runtime)) {
          table.add(*row, std::string(heading.words));
        }
      }
    }
    return table;
  }

  /// Calls `visit` with each row whose variant has the key, and the value.
  void for_each_with(std::string_view key, const auto& visit) const {
    for (const Row* row : rows) {
      const auto value = row->variant.find(std::string(key));
      if (value != row->variant.end() && row->runtime == runtime) visit(*row, value->second);
    }
  }

  std::string text(Table table, std::string_view what) const {
    return table.text(fmt::format("{}: {}", title, what));
  }
};

std::string heap_tables(const Section& section, const std::vector<SubjectFacts>& subjects) {
  Table heap = section.plain(heap_headings);
  for (const SubjectFacts& subject : subjects) {
    const auto needs = names_of(subject.about.needs);
    if (heap.empty() || subject.study != section.study || needs.empty()) continue;
    heap.add(subject.about.name, "also needs", fmt::format("{}", fmt::join(needs, ",")));
  }
  return section.text(heap, section.study == "indexes" ? "heap" : "heap above none") +
         section.text(section.plain(part_headings), "where the footprint's bytes went") +
         section.text(section.plain(witness_headings), "the same build, as others count it");
}

std::string class_table(const Section& section) {
  Table table;
  section.for_each_with("class", [&](const Row& row, const std::string& name) {
    const auto* heading = std::ranges::find(class_headings, row.metric, &Heading::metric);
    table.add(fmt::format("{}: {}", row.subject, name), std::string(heading->words), cell_of(row));
  });
  return section.text(table, "heap by class");
}

std::string cost_tables(const Section& section) {
  const std::string per = section.study == "indexes"
                              ? " per query; build per byte of source"
                              : " per token (lex), node (parse), item or query";
  std::string text =
      section.text(section.plain(phase_headings, "_ns"), "CPU ns" + per) +
      section.text(section.plain(phase_headings, "_instructions"), "instructions" + per);
  for (const Breakdown& breakdown : breakdowns) {
    Table table;
    section.for_each_with(breakdown.key, [&](const Row& row, const std::string& value) {
      if (row.metric == breakdown.metric) table.add(row, value);
    });
    text += section.text(table, breakdown.title);
  }
  return text;
}

/// A runtime that has only footprints is a column of another's table.
std::vector<Section> sections_of(const Results& results, const std::string& corpus) {
  std::vector<Section> sections;
  for (const Row& row : results.rows) {
    if (row.corpus != corpus || row.metric == "footprint_bytes") continue;
    const std::string title = row.study + (row.runtime == "glibc" ? "" : " under " + row.runtime);
    if (std::ranges::count(sections, title, &Section::title) > 0) continue;
    Section& section = sections.emplace_back(title, row.study, row.runtime);
    for (const Row& other : results.rows) {
      if (other.corpus == corpus && other.study == row.study) section.rows.push_back(&other);
    }
  }
  return sections;
}

}  // namespace

std::string to_tables(const Results& results, bool with_classes) {
  std::string text;
  for (const CorpusFacts& corpus : results.corpora) {
    const auto count = [](uint64_t figure) { return grouped(static_cast<int64_t>(figure)); };
    text += fmt::format("\n== {}{}: {} file{}, {} bytes, {} tokens, {} nodes\n",
                        printable(corpus.name), corpus.generated ? " (generated)" : "",
                        count(corpus.files), corpus.files == 1 ? "" : "s", count(corpus.bytes),
                        count(corpus.tokens), count(corpus.nodes));
    for (const Section& section : sections_of(results, corpus.name)) {
      text += heap_tables(section, results.subjects);
      if (with_classes) text += class_table(section);
      text += cost_tables(section);
    }
  }
  if (std::ranges::any_of(results.rows, [](const Row& row) { return row.timing.has_value(); })) {
    text += "\nA time is a median, with the reach of its 95% interval. * was timed on a sample.\n";
  }
  return text;
}

}  // namespace locbench
