#include "harness/results/gate/matching.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "corpora/corpus.hpp"
#include "harness/results/gate/names.hpp"

namespace locbench::gate {

Matcher::Matcher(const Measurements& results) : file_(results.file) {
  for (const Row& row : results.rows) {
    Metric& metric = metrics_[row.metric];
    metric.has_plain_row |= row.variant.empty();
    metric.by_subject[row.subject].push_back(&row);
    metric_names_.insert(row.metric);
    subjects_.insert(row.subject);
  }
}

std::vector<const Row*> Matcher::rows_of(const Rule& rule) const {
  const auto require = [&](std::string_view key, const std::string& name,
                           const std::set<std::string>& present) {
    if (!present.contains(name)) refuse(rule, fmt::format("unknown {} \"{}\"", key, name), present);
  };
  require("metric", rule.metric, metric_names_);
  require("subject", rule.subject, subjects_);
  if (rule.relative_to) require("relative_to", *rule.relative_to, subjects_);

  const Metric& metric = metrics_.at(rule.metric);
  const auto found = metric.by_subject.find(rule.subject);
  if (found == metric.by_subject.end()) {
    std::set<std::string> present;
    for (const auto& entry : metric.by_subject) present.insert(entry.first);
    refuse(rule,
           fmt::format("matches no measurement: {} is not among the subjects with {}", rule.subject,
                       rule.metric),
           present);
  }

  std::vector<const Row*> rows = found->second;
  const auto narrow = [&](const std::string& wanted, auto holds, auto name_of) {
    if (std::ranges::none_of(rows, holds)) {
      std::set<std::string> present;
      for (const Row* row : rows) present.insert(name_of(row));
      refuse(rule,
             fmt::format("matches no measurement: no {} of {} with {}", rule.metric, rule.subject,
                         wanted),
             present);
    }
    std::erase_if(rows, [&](const Row* row) { return !holds(row); });
  };
  const auto narrow_by = [&](std::string_view key, const std::optional<std::string>& name,
                             std::string Row::* part) {
    if (!name) return;
    narrow(
        fmt::format("the {} \"{}\"", key, *name),
        [&](const Row* row) { return row->*part == *name; },
        [&](const Row* row) { return row->*part; });
  };
  narrow_by("study", rule.study, &Row::study);
  narrow_by("corpus", rule.corpus, &Row::corpus);
  narrow_by("runtime", rule.runtime, &Row::runtime);
  narrow(
      fmt::format("the variant {{{}}}", spelled(rule.variant)),
      [&](const Row* row) {
        // The rows by owner are parts of a figure, and a rule means them only by name.
        if (row->variant.size() > 1 && row->variant.contains("owner") &&
            !rule.variant.contains("owner"))
          return false;
        if (rule.variant.empty()) return row->variant.empty() || !metric.has_plain_row;
        return std::ranges::includes(row->variant, rule.variant);
      },
      [](const Row* row) { return "{" + spelled(row->variant) + "}"; });
  return rows;
}

void Matcher::refuse(const Rule& rule, const std::string& cause,
                     const std::set<std::string>& present) const {
  const std::string name = rule.name == rule.place ? "" : fmt::format(" (\"{}\")", rule.name);
  throw InputError(fmt::format("{}: {}{}: {}; {} has {}", rule.file, rule.place, name, cause, file_,
                               listed(present)));
}

}  // namespace locbench::gate
