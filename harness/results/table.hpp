// One table for a terminal.
#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/results/results.hpp"

namespace locbench {

/// With commas between thousands.
std::string grouped(int64_t count);

std::string cell_of(const Row& row);

/// For a modelled row, whether a probe has confirmed it.
std::string confirmation_of(const Row& row);

/// Explains the marks that the rows' cells have.
std::string legend_of(std::span<const Row> rows);

/// Subjects and columns stand in the order in which they first come.
class Table {
 public:
  void add(const Row& row, const std::string& column) { add(row.subject, column, cell_of(row)); }
  void add(std::string_view name, const std::string& column, std::string cell);

  void sort_subjects() { std::ranges::sort(subjects_); }
  bool empty() const { return cells_.empty(); }
  std::string text(std::string_view title);

 private:
  std::vector<std::string> subjects_;
  std::vector<std::string> columns_;
  std::map<std::string, std::map<std::string, std::string>> cells_;
};

}  // namespace locbench
