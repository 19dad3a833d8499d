#include "harness/gate/measurements.hpp"

#include <fmt/format.h>

namespace locbench::gate {
namespace {

/// Each part follows its length, so that no name can pass for two.
std::string key_of(const Measurement& row, std::string_view subject) {
  std::string key;
  const auto add = [&](std::initializer_list<std::string_view> parts) {
    for (const std::string_view part : parts) (key += std::to_string(part.size()) + ':') += part;
  };
  add({row.study, row.corpus, subject, row.runtime, row.metric});
  for (const auto& [name, value] : row.variant) add({name, value});
  return key;
}

}  // namespace

Kind Measurement::kind() const {
  if (unit == "ns") return Kind::time;
  if (unit == "instructions") return Kind::instructions;
  return ranged ? Kind::noisy : Kind::exact;
}

std::string Measurement::excuse() const {
  if (verdict.has_figures()) return "no value";
  const std::string status(status_names[static_cast<size_t>(verdict.status)]);
  return verdict.reason.empty() ? status : fmt::format("{}: {}", status, verdict.reason);
}

std::string Measurement::title() const {
  return fmt::format("{} {} ({}, {}, {}{}{})", subject, metric, study, corpus, runtime,
                     variant.empty() ? "" : ", ", spelled(variant));
}

std::string spelled(const Variant& variant) {
  std::string text;
  for (const auto& [name, value] : variant) {
    text += fmt::format("{}{}={}", text.empty() ? "" : ";", name, value);
  }
  return text;
}

std::optional<size_t> Measurements::add(Measurement row) {
  const auto [place, fresh] = places_.try_emplace(key_of(row, row.subject), rows_.size());
  if (!fresh) return place->second;
  rows_.push_back(std::move(row));
  return std::nullopt;
}

const Measurement* Measurements::find(const Measurement& like, std::string_view subject) const {
  const auto place = places_.find(key_of(like, subject));
  return place == places_.end() ? nullptr : &rows_[place->second];
}

}  // namespace locbench::gate
