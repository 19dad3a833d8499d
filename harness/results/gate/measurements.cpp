#include "harness/results/gate/measurements.hpp"

#include <fmt/format.h>

#include "harness/results/migration.hpp"

namespace locbench::gate {

Kind kind_of(const Row& row) {
  if (row.unit == "ns") return Kind::time;
  if (row.unit == "instructions") return Kind::instructions;
  return row.ranged ? Kind::noisy : Kind::exact;
}

std::string why_unusable(const Row& row) {
  const Verdict& verdict = row.verdict;
  if (verdict.has_figures()) return "no value";
  return fmt::format("{}{}{}", verdict.status_name(), verdict.reason.empty() ? "" : ": ",
                     verdict.reason);
}

Measurements::Measurements(Results read) : Results(std::move(read)) {
  std::erase_if(rows, [](const Row& row) { return row.origin == migrated_origin; });
  for (const Row& row : rows) places_.emplace(key_of(row, row.subject), &row - rows.data());
}

const Row* Measurements::find(const Row& like, std::string_view subject) const {
  const auto place = places_.find(key_of(like, subject));
  return place == places_.end() ? nullptr : &rows[place->second];
}

}  // namespace locbench::gate
