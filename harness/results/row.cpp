#include "harness/results/row.hpp"

#include <fmt/format.h>

#include "harness/results/metrics.hpp"

namespace locbench {

double five_digits(Amount time) {
  return std::stod(fmt::format("{:.5g}", static_cast<double>(time)));
}

std::string key_of(const Row& row, std::string_view subject) {
  std::string key;
  const auto add = [&](std::initializer_list<std::string_view> parts) {
    for (const std::string_view part : parts) (key += std::to_string(part.size()) + ':') += part;
  };
  add({row.study, row.corpus, subject, row.runtime, row.metric});
  for (const auto& [name, value] : row.variant) add({name, value});
  return key;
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

Row Row::with(std::string_view name, std::optional<Amount> value) const {
  Row row = *this;
  row.metric = name;
  row.unit = metric_named(name).unit;
  row.figure = value ? std::optional(exactly(*value)) : std::nullopt;
  return row;
}

namespace {

/// Rounded as the file holds them, so that its readers compute the same ratios.
Rounds stored_rounds(const WorkerSamples& workers) {
  Rounds rounds = rounds_of(workers);
  for (double& sample : rounds.samples) sample = five_digits(sample);
  for (Amount* end : {&rounds.control.value, &rounds.control.low, &rounds.control.high}) {
    *end = five_digits(*end);
  }
  return rounds;
}

}  // namespace

std::string Row::words(const std::string& note) const {
  const auto* text = notes.contains(note) ? std::get_if<std::string>(&notes.at(note)) : nullptr;
  return text != nullptr ? *text : "";
}

int64_t Row::number(const std::string& note) const {
  const auto* whole = notes.contains(note) ? std::get_if<int64_t>(&notes.at(note)) : nullptr;
  return whole != nullptr ? *whole : 0;
}

void Row::set_times(WorkerSamples workers, size_t shared) {
  if (workers[0].size() > shared) {
    extra_rounds = stored_rounds(workers);
    Samples& extra = extra_rounds.samples;
    extra.erase(extra.begin(), extra.begin() + static_cast<std::ptrdiff_t>(shared));
    for (Samples& worker : workers) worker.resize(shared);
  }
  figure = time_of(workers);
  ranged = true;
  rounds = stored_rounds(workers);
}

void compare_times(std::span<Row> rows) {
  for (Row& row : rows) {
    for (const Row& other : rows) {
      if (!row.timed() || !other.timed()) continue;
      const Interval ratio = paired_ratio(row.rounds, other.rounds);
      if (!row.ratio) row.ratio = {other.subject, ratio};
      if (&other != &row && ratio.holds(1)) row.tied_with.push_back(other.subject);
    }
  }
}

}  // namespace locbench
