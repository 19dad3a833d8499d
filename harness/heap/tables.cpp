// The tables that `heap --tables` prints.
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/input/encoding.hpp"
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
    if (row.subject != subject || !row.variant.contains("class")) continue;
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

}  // namespace

std::string heap_tables(std::span<const Row> rows) {
  std::string wins;
  std::string owners;
  std::vector<std::string> shapes;
  Table layouts;
  for (const Row& row : rows) {
    if (row.metric == "avoidable_bytes") {
      wins += fmt::format("{:>15}  {}\n{:17}{} {}\n", cell_of(row), printable(row.words("change")),
                          "", printable(row.words("cause")), printable(row.words("remedy")));
    } else if (row.notes.contains("label")) {
      owners += fmt::format("{:>15}  {:{}}{}\n", cell_of(row), "", 2 * row.number("depth"),
                            printable(row.words("label")));
    } else if (row.subject == "locations" && row.notes.contains("shape")) {
      std::istringstream lines(row.words("shape"));
      for (std::string shape; std::getline(lines, shape);) {
        const std::string argument = printable(shape_argument(shape));
        if (std::ranges::count(shapes, argument) == 0) shapes.push_back(argument);
      }
    } else if (row.study == "heap" &&
               (row.metric == "projected_bytes" || row.metric == "bytes_per_item")) {
      layouts.add(row, row.metric == "projected_bytes" ? "whole heap B" : "B/item");
    }
  }
  return (wins.empty()
              ? ""
              : "\ncheap wins in bytes, each on its own: two may free the same bytes\n" + wins) +
         class_table(rows, "heap", "by class") + "\nretained bytes by owner\n" + owners +
         class_table(rows, "locations", "locations") +
         (shapes.empty() ? ""
                         : fmt::format("To correct that, add to or take from:\n  {}\n",
                                       fmt::join(shapes, " "))) +
         class_table(rows, "items", "types that hold locations") +
         layouts.text("the heap under each layout, modelled");
}

}  // namespace locbench
