#include <fmt/format.h>

#include "corpora/json/document.hpp"
#include "harness/results/gate/gate.hpp"
#include "harness/results/reader.hpp"

namespace locbench::gate {
namespace {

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
