#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "corpora/input/encoding.hpp"
#include "harness/results/section.hpp"

namespace locbench {
namespace {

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

std::string heap_tables(const Section& section, const std::vector<SubjectFacts>& subjects) {
  Table heap = section.plain(heap_headings);
  for (const SubjectFacts& subject : subjects) {
    const auto needs = names_of(subject.about.needs);
    if (heap.empty() || subject.study != section.study || needs.empty()) continue;
    heap.add(subject.about.name, "also needs", fmt::format("{}", fmt::join(needs, ",")));
  }
  return section.text(heap, section.study == "indexes" || section.study == "types"
                                ? "heap"
                                : "heap above none") +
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
      if (row.metric != breakdown.metric) return;
      table.add(row, value + (row.notes.contains("replay") ? " (replay)" : ""));
    });
    text += section.text(table, breakdown.title);
  }
  return text;
}

std::string model_table(const Section& section) {
  Table table;
  for (const Row* row : section.rows) {
    if (row->runtime != section.runtime) continue;
    if (!row->variant.empty()) {
      if (row->unit == "B" && row->metric != "retained_bytes")
        table.add(*row, row->variant.begin()->second);
    } else if (row->metric == "retained_blocks") {
      table.add(*row, "objects");
    } else {
      table.add(*row, std::string(
                          std::ranges::find(heap_headings, row->metric, &Heading::metric)->words));
    }
  }
  std::map<std::string, std::string> confirmations;
  for (const Row* row : section.rows) {
    if (row->runtime != section.runtime) continue;
    const std::string& first =
        confirmations.try_emplace(row->subject, confirmation_of(*row)).first->second;
    table.add(row->subject, "model", first);
  }
  return section.text(table, section.study == "spans"
                                 ? "modelled, above none; a trap's column is B/item"
                                 : "modelled bytes per node, by number of children");
}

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

/// A runtime that has only footprints is a column of another's table.
std::vector<Section> sections_of(const Results& results, const std::string& corpus) {
  std::vector<Section> sections;
  for (const Row& row : results.rows) {
    if (row.corpus != corpus || row.metric == "footprint_bytes") continue;
    const std::string title = row.study + (row.runtime == "glibc" ? "" : " under " + row.runtime);
    if (std::ranges::count(sections, title, &Section::title) > 0) continue;
    Section& section =
        sections.emplace_back(title, row.study, row.runtime, row.origin == "modelled");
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
    text += tape_line(corpus);
    for (const Section& section : sections_of(results, corpus.name)) {
      if (section.modelled) {
        text += model_table(section);
        continue;
      }
      const Verdict& first = section.rows[0]->verdict;
      if (std::ranges::all_of(section.rows, [&](const Row* row) {
            return !first.has_figures() && !first.fails_the_run() &&
                   row->verdict.reason == first.reason;
          })) {
        text += fmt::format("\n{}: not measured: {}\n", section.title, printable(first.reason));
        continue;
      }
      if (section.study == "retention") {
        text += retention_tables(section);
        continue;
      }
      text += heap_tables(section, results.subjects);
      if (section.study == "types") text += type_tables(section);
      if (with_classes) text += class_table(section);
      text += cost_tables(section);
    }
  }
  return text + legend_of(results.rows);
}

}  // namespace locbench
