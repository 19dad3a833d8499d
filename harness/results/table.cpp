#include "harness/results/table.hpp"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/input/encoding.hpp"
#include "harness/results/metrics.hpp"

namespace locbench {
namespace {

std::string figure_of(const Row& row) {
  const Interval& figure = *row.figure;
  const auto value = static_cast<double>(figure.value);
  if (metric_named(row.metric).is_count()) return grouped(static_cast<int64_t>(figure.value));
  if (!row.timed()) {
    return value > 0 && value < 1 ? fmt::format("{:#.3g}", value) : fmt::format("{:.2f}", value);
  }
  const int decimals = std::max(0, 2 - static_cast<int>(std::floor(std::log10(value))));
  const double margin = std::max(figure.high - value, value - figure.low) / value;
  return fmt::format(
      "{}{} ({:.0f}%)", row.verdict.status == Status::sampled ? "*" : "",
      decimals == 0 ? grouped(std::llround(value)) : fmt::format("{:.{}f}", value, decimals),
      std::ceil(100 * margin));
}

}  // namespace

std::string grouped(int64_t count) {
  std::string digits = std::to_string(count);
  for (int at = static_cast<int>(digits.size()) - 3; at > (count < 0 ? 1 : 0); at -= 3) {
    digits.insert(at, 1, ',');
  }
  return digits;
}

std::string cell_of(const Row& row) {
  const Status status = row.verdict.status;
  if (status == Status::unsupported) return "-";
  if (!row.figure) return std::string(row.verdict.status_name());
  return (status == Status::unverified ? "?" : "") + figure_of(row);
}

std::string confirmation_of(const Row& row) {
  const auto confirmed = row.notes.find("confirmed");
  const auto probe = row.notes.find("probe");
  if (confirmed == row.notes.end()) return "";
  if (probe == row.notes.end()) return "not probed";
  return (std::get<bool>(confirmed->second) ? "confirmed on " : "differs on ") +
         printable(std::get<std::string>(probe->second));
}

void Table::add(std::string_view name, const std::string& column, std::string cell) {
  const std::string subject = printable(name);
  if (!cells_.contains(subject)) subjects_.push_back(subject);
  if (std::ranges::count(columns_, column) == 0) columns_.push_back(column);
  cells_[subject][column] = std::move(cell);
}

std::string Table::text(std::string_view title) {
  if (empty()) return "";
  subjects_.insert(subjects_.begin(), "");
  std::vector<std::string> lines(subjects_.size());
  const size_t names = std::ranges::max(subjects_, {}, &std::string::size).size();
  for (size_t i = 0; i < lines.size(); ++i) lines[i] = fmt::format("{:<{}}", subjects_[i], names);
  for (const std::string& column : columns_) {
    cells_[""][column] = column;
    size_t width = 0;
    for (const std::string& name : subjects_) width = std::max(width, cells_[name][column].size());
    for (size_t i = 0; i < lines.size(); ++i) {
      lines[i] += fmt::format("  {:>{}}", cells_[subjects_[i]][column], width);
    }
  }
  return fmt::format("\n{}\n{}\n", title, fmt::join(lines, "\n"));
}

}  // namespace locbench
