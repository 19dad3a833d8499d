// What the tables for a terminal are made from.
#pragma once

#include <span>

#include <fmt/format.h>

#include "harness/results/table.hpp"

namespace locbench {

struct Heading {
  std::string_view metric;
  std::string_view words;
  /// Empty for that of the table.
  std::string_view runtime;
};

/// The rows of one study on one corpus, under one runtime.
struct Section {
  std::string title;
  std::string study;
  std::string runtime;
  bool modelled;
  /// Of all runtimes.
  std::vector<const Row*> rows;

  Table plain(std::span<const Heading> headings, std::string_view ending = "") const {
    Table table;
    for (const Heading& heading : headings) {
      const std::string metric = fmt::format("{}{}", heading.metric, ending);
      for (const Row* row : rows) {
        if (row->variant.empty() && row->metric == metric &&
            row->runtime == (heading.runtime.empty() ? runtime : heading.runtime)) {
          table.add(*row, fmt::format("{}{}", heading.words,
                                      row->notes.contains("replay") ? " (replay)" : ""));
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

/// The tables of the `retention` study, and those that only the `types` study has.
std::string retention_tables(const Section& section);
std::string type_tables(const Section& section);

}  // namespace locbench
