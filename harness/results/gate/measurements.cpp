#include "harness/results/gate/measurements.hpp"

#include <fmt/format.h>

namespace locbench::gate {
namespace {

/// Each part follows its length, so that no name can pass for two.
std::string key_of(const Row& row, std::string_view subject) {
  std::string key;
  const auto add = [&](std::initializer_list<std::string_view> parts) {
    for (const std::string_view part : parts) (key += std::to_string(part.size()) + ':') += part;
  };
  add({row.study, row.corpus, subject, row.runtime, row.metric});
  for (const auto& [name, value] : row.variant) add({name, value});
  return key;
}

}  // namespace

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

std::string title_of(const Row& row) {
  return fmt::format("{} {} ({}, {}, {}{}{})", row.subject, row.metric, row.study, row.corpus,
                     row.runtime, row.variant.empty() ? "" : ", ", spelled(row.variant));
}

std::string spelled(const Variant& variant) {
  std::string text;
  for (const auto& [name, value] : variant) {
    text += fmt::format("{}{}={}", text.empty() ? "" : ";", name, value);
  }
  return text;
}

std::optional<size_t> Measurements::add(Row row) {
  const auto [place, fresh] = places_.try_emplace(key_of(row, row.subject), rows_.size());
  if (!fresh) return place->second;
  rows_.push_back(std::move(row));
  return std::nullopt;
}

const Row* Measurements::find(const Row& like, std::string_view subject) const {
  const auto place = places_.find(key_of(like, subject));
  return place == places_.end() ? nullptr : &rows_[place->second];
}

}  // namespace locbench::gate
