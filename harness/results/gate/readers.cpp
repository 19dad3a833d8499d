#include "harness/results/gate/readers.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/corpus.hpp"
#include "corpora/json/document.hpp"

namespace locbench::gate {
namespace {

constexpr uint64_t schema = 1;

/// `list` is the key that tells this kind of file from the other.
void check_schema(const Field& root, std::string_view kind, std::string_view list) {
  const Field field = root["schema"];
  if (const Amount version = field.number(); field && version != schema) {
    field.fail(fmt::format("schema {} is not known: this locbench reads schema {}{}",
                           shown(version), schema, version > schema ? "; update locbench" : ""));
  }
  if (!field || !root[list]) {
    root.fail(fmt::format(R"(the key "{}" is missing; a {} file has "schema": 1 and "{}")",
                          field ? list : "schema", kind, list));
  }
}

bool given(const Field& field) { return field && !field.is_null(); }

Variant read_variant(const Field& field) {
  Variant variant;
  for (const std::string& key : field.keys()) variant[key] = field[key].string();
  return variant;
}

bool has_range(const Field& holder) { return given(holder["low"]) || given(holder["high"]); }

Interval read_interval(const Field& holder) {
  const Amount value = holder.required("value").number();
  if (!has_range(holder)) return {value, value, value};
  const Interval interval{value, holder.required("low").number(), holder.required("high").number()};
  if (interval.low > value || value > interval.high) {
    holder.fail(fmt::format("the value {} is not between low {} and high {}", in_full(value),
                            in_full(interval.low), in_full(interval.high)));
  }
  return interval;
}

std::optional<Ratio> read_ratio(const Field& field) {
  if (!given(field)) return std::nullopt;
  for (const char* end : {"low", "high"}) field.required(end).number();
  return Ratio{field.required("to").string(), read_interval(field)};
}

Pace read_pace(const Field& field) {
  Pace pace;
  for (const std::string& part : field.keys()) {
    pace[part] = field[part].number();
    if (pace[part] <= 0) field[part].fail("a time is above zero");
  }
  return pace;
}

Status read_status(const Field& field) {
  const std::string name = field.string();
  const auto* found = std::ranges::find(status_names, name);
  if (found == status_names.end()) {
    field.fail(fmt::format("\"{}\" is not one of {}", name, fmt::join(status_names, ", ")));
  }
  return static_cast<Status>(found - status_names.begin());
}

Row read_row(const Field& field) {
  Row row;
  row.study = field.required("study").string();
  row.corpus = field.required("corpus").string();
  row.subject = field.required("subject").string();
  row.runtime = field.required("runtime").string();
  row.variant = read_variant(field["variant"]);
  row.metric = field.required("metric").string();
  row.unit = field.required("unit").string();
  row.origin = field["origin"].string();
  row.verdict.status = read_status(field.required("status"));
  if (const Field reason = field["reason"]; given(reason)) row.verdict.reason = reason.string();
  if (!given(field["value"])) return row;
  row.figure = read_interval(field);
  row.ranged = has_range(field);
  row.ratio = read_ratio(field["ratio"]);
  row.reference = read_ratio(field["reference"]);
  if (const Field pace = field["pace"]; given(pace)) row.pace = read_pace(pace);
  if (const Field samples = field["samples"]; given(samples))
    row.rounds.samples = samples.numbers();
  if (const Field control = field["control"]; given(control)) {
    row.rounds.control = read_interval(control);
    if (row.rounds.control.value <= 0) control.fail("a ratio of two times is above zero");
  }
  return row;
}

std::optional<std::string> read_name(const Field& field) {
  return field ? std::optional(field.string()) : std::nullopt;
}

std::optional<Amount> read_bound(const Field& field) {
  return field ? std::optional(as_typed(field.number())) : std::nullopt;
}

Rule read_rule(const Field& field, const std::string& file) {
  field.allow({"name", "subject", "metric", "relative_to", "min", "max", "study", "corpus",
               "runtime", "variant"});
  Rule rule{.file = file, .place = field.place()};
  rule.name = read_name(field["name"]).value_or(rule.place);
  rule.subject = field.required("subject").string();
  rule.metric = field.required("metric").string();
  rule.relative_to = read_name(field["relative_to"]);
  rule.study = read_name(field["study"]);
  rule.corpus = read_name(field["corpus"]);
  rule.runtime = read_name(field["runtime"]);
  rule.variant = read_variant(field["variant"]);
  rule.bounds = {read_bound(field["min"]), read_bound(field["max"])};
  const auto& [min, max] = rule.bounds;
  if (!min && !max) field.fail(R"(no bound; give "min", "max" or both)");
  if (min && max && *min > *max) {
    field.fail(fmt::format("min {} is above max {}, so nothing can pass; swap them", in_full(*min),
                           in_full(*max)));
  }
  return rule;
}

}  // namespace

Measurements read_results(std::string_view text, const std::string& file) {
  const Document document(text, {file, "docs/results.md"});
  const Field root = document.root();
  check_schema(root, "results", "measurements");
  Measurements results;
  results.file = file;
  const Field context = root["context"];
  for (const std::string& key : context.keys()) results.context[key] = context[key].spelling();
  for (const Field& corpus : root["corpora"].items()) {
    const std::string name = corpus.required("name").string();
    if (!results.digests.emplace(name, corpus["digest"].string()).second) {
      corpus.fail(fmt::format("the corpus \"{}\" stands twice; keep one", name));
    }
    if (given(corpus["tokens"]) && given(corpus["nodes"])) {
      results.items[name] = fmt::format("{} tokens and {} nodes", corpus["tokens"].spelling(),
                                        corpus["nodes"].spelling());
    }
  }
  for (const Field& field : root["measurements"].items()) {
    if (const auto first = results.add(read_row(field))) {
      field.fail(fmt::format("duplicate of measurements[{}], {}; keep one", *first,
                             title_of(results.rows()[*first])));
    }
    results.digests.try_emplace(results.rows().back().corpus);
  }
  return results;
}

std::vector<Rule> read_rules(std::string_view text, const std::string& file) {
  const Document document(text, {file, "docs/ci.md"});
  const Field root = document.root();
  check_schema(root, "rules", "rules");
  root.allow({"schema", "rules", "$schema"});
  root["$schema"].string();
  std::vector<Rule> rules;
  for (const Field& field : root["rules"].items()) rules.push_back(read_rule(field, file));
  if (rules.empty()) root["rules"].fail("the list is empty, so nothing could fail; add a rule");
  return rules;
}

}  // namespace locbench::gate
