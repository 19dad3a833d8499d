#include "harness/results/section.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/results/metrics.hpp"

namespace locbench {
namespace {

std::vector<std::string_view> metrics_with(std::string Metric::* key, std::string_view value) {
  std::vector<std::string_view> names;
  for (const Metric& metric : metrics()) {
    if (metric.*key == value) names.emplace_back(metric.name);
  }
  return names;
}

std::string replay_mark(const Row& row) { return row.notes.contains("replay") ? " (replay)" : ""; }

std::string class_table(const Section& section) {
  Table table;
  section.for_each_with("class", [&](const Row& row, const std::string& name) {
    table.add(fmt::format("{}: {}", row.subject, name), metric_named(row.metric).column,
              cell_of(row));
  });
  return section.text(table, "heap by class");
}

}  // namespace

void Section::for_each_with(
    const std::string& key,
    const std::function<void(const Row&, const std::string&)>& visit) const {
  for (const Row* row : rows) {
    const auto value = row->variant.find(key);
    if (value != row->variant.end() && row->runtime == runtime) visit(*row, value->second);
  }
}

std::string Section::text(Table table, std::string_view what) const {
  return table.text(fmt::format("{}: {}", title, what));
}

Table Section::columns(std::span<const std::string_view> metrics) const {
  Table table;
  for (const std::string_view metric : metrics) {
    for (const Row* row : rows) {
      if (!row->variant.empty() || row->metric != metric) continue;
      // Every allocator's footprint is shown, each under the allocator's name.
      if (metric == "footprint_bytes") {
        table.add(*row, row->runtime + " B");
      } else if (row->runtime == runtime) {
        table.add(*row, metric_named(metric).column + replay_mark(*row));
      }
    }
  }
  return table;
}

std::string Section::table_by(const std::string& key, std::string_view metric,
                              std::string_view what) const {
  Table table;
  for_each_with(key, [&](const Row& row, const std::string& value) {
    if (row.metric == metric) table.add(row, value + replay_mark(row));
  });
  return text(table, what);
}

std::string Section::heap_tables(std::string_view what) const {
  // Dropped tokens hold no location, so a mean over all items would describe none of them.
  const bool by_node = std::ranges::count(rows, "bytes_per_kept_node", &Row::metric) > 0;
  Table heap = columns(std::to_array<std::string_view>(
      {by_node ? "bytes_per_kept_node" : "bytes_per_item", "bytes_per_node",
       "bytes_per_source_byte", "retained_bytes", "footprint_bytes", "allocations", "text_bytes",
       "recovery_bytes", "wrong_share"}));
  for (const About& about : subjects) {
    const auto needs = names_of(about.needs);
    if (heap.empty() || needs.empty()) continue;
    heap.add(about.name, "also needs", fmt::format("{}", fmt::join(needs, ",")));
  }
  return text(heap, what) +
         text(columns(metrics_with(&Metric::topic, "breakdown")),
              "byte breakdown of the footprint") +
         text(columns(metrics_with(&Metric::topic, "cross-check")),
              "resident memory and cross-checks of the same build") +
         (with_classes ? class_table(*this) : "");
}

std::string Section::cost_tables(std::string_view units) const {
  return text(columns(metrics_with(&Metric::unit, "ns")), fmt::format("CPU ns {}", units)) +
         text(columns(metrics_with(&Metric::unit, "instructions")),
              fmt::format("instructions {}", units));
}

}  // namespace locbench
