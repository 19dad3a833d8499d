// The tables that `heap --tables` prints.
#include <cmath>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/input/encoding.hpp"
#include "harness/advice/owner_tree.hpp"
#include "harness/heap/rows.hpp"
#include "harness/results/table.hpp"

namespace locbench {
namespace {

/// As a shell needs it.
std::string shape_argument(const std::string& shape) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == ',' || letter == '_';
  };
  if (std::ranges::all_of(shape, is_plain)) return "--shape " + shape;
  std::string quoted = "--shape '";
  for (const char letter : shape) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::string class_table(std::span<const Row> rows, std::string_view subject,
                        std::string_view title) {
  constexpr size_t longest_name = 90;
  constexpr auto columns =
      std::to_array<std::pair<std::string_view, const char*>>({{"retained_blocks", "objects"},
                                                               {"shallow_bytes", "own B"},
                                                               {"retained_bytes", "retained B"},
                                                               {"type_bytes", "B each"},
                                                               {"fields", "fields"}});
  Table table;
  std::map<std::string, std::string> whole_names;
  for (const Row& row : rows) {
    if (row.subject != subject || !row.variant.contains("class") || row.metric == "held_bytes" ||
        row.metric == "laid_out_bytes")
      continue;
    const std::string& whole = row.variant.at("class");
    std::string name = whole.size() > longest_name ? short_name(whole) : whole;
    while (whole_names.try_emplace(name, whole).first->second != whole) name += '\'';
    for (const auto& [metric, column] : columns) {
      if (row.metric == metric) table.add(name, column, cell_of(row));
    }
    if (row.notes.contains("role")) table.add(name, "taken for", row.words("role"));
  }
  return table.text(title);
}

std::string owner_table(std::span<const Row> rows) {
  std::string text = fmt::format("\nby owner\n{:>15}{:>15}\n", "retained B", "locations B");
  for (const OwnerLine& line : owner_tree(rows, rows[0].corpus)) {
    text += fmt::format("{:>15}{:>15}  {:{}}{}\n", grouped(line.bytes),
                        grouped(line.location_bytes), "", 2 * line.depth, printable(line.label));
  }
  return text;
}

/// The answer wraps its lines.
std::string without_spaces(std::string text) {
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\n'; });
  return text;
}

}  // namespace

std::string heap_tables(std::span<const Row> rows, std::string_view answer) {
  const std::string said = without_spaces(std::string(answer));
  std::string wins;
  std::string causes;
  std::string holdings;
  std::vector<std::string> shapes;
  Table layouts;
  const auto total = [&](std::string_view subject, std::string_view metric) {
    const auto row = std::ranges::find_if(rows, [&](const Row& one) {
      return one.subject == subject && one.metric == metric && one.variant.empty();
    });
    return row != rows.end() && row->figure ? std::llround(row->figure->value) : 0;
  };
  // Where types are embedded, padding and the allocator's rounding decide what a location costs, so
  // only the whole heaps can be compared.
  const bool has_bytes_per_item =
      std::ranges::none_of(rows, [](const Row& row) { return row.notes.contains("span_bytes"); });
  if (const int64_t holders = total("locations", "holders")) {
    if (has_bytes_per_item)
      layouts.add("yours, measured", "B/item",
                  fmt::format("{:.1f}", per(total("locations", "freed_bytes"), holders)));
    layouts.add("yours, measured", "whole heap B", grouped(total("heap", "retained_bytes")));
  }
  for (const Row& row : rows) {
    if (row.metric == "avoidable_bytes") {
      const std::string change = printable(row.words("change"));
      const bool is_said = said.find(without_spaces(change)) != std::string::npos;
      const std::string cause = printable(row.words("cause"));
      if (causes.find(cause) == std::string::npos)
        causes += fmt::format("  {}: {}\n", row.subject, cause);
      if (is_said) continue;
      wins += fmt::format("{:>15}  {}\n{:17}{}\n", cell_of(row), change, "",
                          printable(row.words("remedy")));
    } else if (row.metric == "held_bytes") {
      holdings += fmt::format(
          "{:>15}{:>15}  {}  {}\n", cell_of(row), grouped(row.number("objects")),
          printable(short_name(row.variant.at("class"))), printable(row.variant.at("property")));
    } else if (row.subject == "locations" && row.notes.contains("shape")) {
      std::istringstream lines(row.words("shape"));
      for (std::string shape; std::getline(lines, shape);) {
        const std::string argument = printable(shape_argument(shape));
        if (std::ranges::count(shapes, argument) == 0) shapes.push_back(argument);
      }
    } else if (row.study == "heap" && (row.metric == "projected_bytes" ||
                                       (has_bytes_per_item && row.metric == "bytes_per_item"))) {
      layouts.add(row, row.metric == "projected_bytes" ? "whole heap B" : "B/item");
    }
  }
  const auto titled = [](const std::string& title, const std::string& lines) {
    return lines.empty() ? "" : title + lines;
  };
  return titled("\nfurther cheap wins in bytes, each on its own: two may free the same bytes\n",
                wins) +
         titled("\nwhy the cheap wins save\n", causes) + class_table(rows, "heap", "by class") +
         owner_table(rows) + class_table(rows, "locations", "locations") +
         (shapes.empty() ? ""
                         : fmt::format("To correct that, add to or take from:\n  {}\n",
                                       fmt::join(shapes, " "))) +
         titled(fmt::format("\nfields that hold locations\n{:>15}{:>15}\n", "B", "locations"),
                holdings) +
         class_table(rows, "items", "types that hold locations") +
         layouts.text("the heap under each layout, modelled");
}

}  // namespace locbench
