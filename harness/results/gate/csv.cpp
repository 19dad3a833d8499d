#include <fmt/format.h>

#include "harness/results/gate/gate.hpp"

namespace locbench::gate {
namespace {

std::string cell(std::string text) {
  // A spreadsheet runs a cell that starts so, quoted or not, unless an apostrophe leads it.
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, 1, '\'');
  // Some locales split on semicolons or tabs, which would start a new cell within this one.
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char byte : text) quoted.append(byte == '"' ? 2 : 1, byte);
  return quoted + '"';
}

/// Three cells.
std::string cells(const std::optional<Interval>& figure, bool ranged) {
  if (!figure) return ",,";
  if (!ranged) return in_full(figure->value) + ",,";
  return fmt::format("{},{},{}", in_full(figure->value), in_full(figure->low),
                     in_full(figure->high));
}

/// Four cells.
std::string cells(const std::optional<Ratio>& ratio) {
  return ratio ? cell(ratio->to) + "," + cells(ratio->interval, true) : ",,,";
}

}  // namespace

std::string to_csv(const Measurements& results) {
  std::string text =
      "study,corpus,subject,runtime,variant,metric,value,low,high,unit,origin,status,reason,"
      "ratio_to,ratio,ratio_low,ratio_high,reference_to,reference,reference_low,reference_high\r\n";
  for (const Row& row : results.rows) {
    text += fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{}\r\n", cell(row.study),
                        cell(row.corpus), cell(row.subject), cell(row.runtime),
                        cell(spelled(row.variant)), cell(row.metric), cells(row.figure, row.ranged),
                        cell(row.unit), cell(row.origin), row.verdict.status_name(),
                        cell(row.verdict.reason), cells(row.ratio), cells(row.reference));
  }
  return text;
}

}  // namespace locbench::gate
