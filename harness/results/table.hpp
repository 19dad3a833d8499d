// Tables for a terminal.
#pragma once

#include <map>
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

/// For each corpus that has rows, a heading and its tables. Those by class only if asked for.
std::string to_tables(const Results& results, bool with_classes = false);

/// Says once what went wrong with each subject, and gives the exit status.
int tell_of_failures(const std::vector<Row>& rows);

/// Subjects and columns stand in the order in which they first come.
class Table {
 public:
  void add(const Row& row, const std::string& column) { add(row.subject, column, cell_of(row)); }
  void add(std::string_view name, const std::string& column, std::string cell);

  bool empty() const { return cells_.empty(); }
  std::string text(std::string_view title);

 private:
  std::vector<std::string> subjects_;
  std::vector<std::string> columns_;
  std::map<std::string, std::map<std::string, std::string>> cells_;
};

}  // namespace locbench
