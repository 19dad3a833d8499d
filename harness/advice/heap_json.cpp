#include "harness/advice/heap_json.hpp"

#include <cmath>
#include <sstream>

#include "harness/advice/cases.hpp"
#include "harness/advice/heap_answer.hpp"
#include "harness/advice/heap_parts.hpp"

namespace locbench {
namespace {

Json parts_json(const HeapRows& rows, std::string_view subject, std::string_view metric,
                const auto& describe) {
  Json all = Json::array();
  for (const Row* row : rows.parts(subject, metric)) {
    all.push_back(describe(*row, row->variant.begin()->second));
    all.back()["bytes"] = std::llround(row->figure->value);
  }
  return all;
}

Json named_change_json(const HeapRows& rows, std::string_view subject, char separator) {
  const Row* row = rows.find(subject, "freed_bytes");
  if (row == nullptr) return {};
  Json names = Json::array();
  std::istringstream given(row->words("properties"));
  for (std::string name; std::getline(given, name, separator);) names.push_back(name);
  const auto path = [](const Row& /*row*/, const std::string& own) { return Json{{"path", own}}; };
  return {{"properties", names},
          {"freed_bytes", std::llround(row->figure->value)},
          {"still_held", parts_json(rows, subject, "retained_bytes", path)}};
}

Json figures_json(const HeapRows& rows) {
  const auto kind = [](const Row& row, const std::string& name) {
    return Json{{"name", name}, {"role", row.words("role")}};
  };
  const auto win = [](const Row& row, const std::string& property) {
    Json json{{"kind", row.subject}, {"property", property}};
    for (const char* key : {"commonest_class", "cause", "remedy"}) json[key] = row.words(key);
    return json;
  };
  const auto holding = [](const Row& row, const std::string& owner) {
    return Json{{"class", owner},
                {"property", row.variant.rbegin()->second},
                {"locations", row.number("objects")}};
  };
  return {{"of", "snapshot"},
          {"bytes", std::llround(rows.value("heap", "retained_bytes"))},
          {"location_bytes", std::llround(rows.value("locations", "retained_bytes"))},
          {"holders", std::llround(rows.value("locations", "holders"))},
          {"kinds", parts_json(rows, "locations", "shallow_bytes", kind)},
          {"held_by", parts_json(rows, "locations", "held_bytes", holding)},
          {"cheap_wins", parts_json(rows, "", "avoidable_bytes", win)},
          {"without", named_change_json(rows, "without", ',')},
          {"replace", named_change_json(rows, "replace", ' ')}};
}

/// Of the policies that keep less than the usual one: the smallest that checks no more files, and
/// the smallest of all. `policies` start with the smallest.
Json better_policies_json(const Json& policies) {
  const auto usual = std::ranges::find_if(
      policies, [](const Json& policy) { return policy["name"] == "keep-all"; });
  Json better = Json::array();
  if (usual == policies.end()) return better;
  for (const Json& policy : policies) {
    if (policy["heap_bytes"] >= (*usual)["heap_bytes"]) break;
    const bool is_free = policy["rechecks"] <= (*usual)["rechecks"];
    if (is_free || better.empty())
      better.insert(better.begin(), Json{{"usual", *usual}, {"policy", policy}, {"free", is_free}});
    if (is_free) break;
  }
  return better;
}

}  // namespace

Json snapshot_json(const View& heap, const Case* asked) {
  const HeapAnswer answer = heap_answer(heap, asked);
  Json steps = Json::array();
  for (const HeapAnswer::Step& step : answer.steps) {
    steps.push_back({{"change", step.change},
                     {"you_must", step.you_must},
                     {"saved_bytes", step.saved_bytes},
                     {"saves", step.saves},
                     {"share", step.share}});
  }
  const HeapRows rows{*heap.run, heap.corpus.name};
  Json types = Json::array();
  if (asked != nullptr) {
    const Choice choice(*asked);
    if (choice.best != nullptr) types = changed_types_json(rows, choice.best->name());
  }
  return {{"types", types},
          {"answer",
           {{"lead", answer.lead},
            {"findings", answer.findings},
            {"steps", steps},
            {"notes", answer.notes}}},
          {"text", to_text(answer)},
          {"figures", figures_json(rows)}};
}

Json session_json(const View& heap, const Choice& choice) {
  const std::string_view layout = (choice.best != nullptr ? choice.best : choice.present)->name();
  // By policy and metric.
  std::map<std::string, std::map<std::string, int64_t>> measured;
  for (const Row& row : heap.run->rows) {
    if (row.study == "retention" && row.corpus == heap.corpus.name &&
        row.runtime == heap.allocator && row.subject == layout && row.usable() &&
        row.variant.size() == 1 && row.variant.contains("policy"))
      measured[row.variant.at("policy")][row.metric] = std::llround(row.figure->value);
  }
  std::multimap<int64_t, Json> by_size;
  for (auto& [name, own] : measured) {
    if (!own.contains("retained_bytes")) continue;
    by_size.emplace(
        own["retained_bytes"],
        Json{{"name", name}, {"heap_bytes", own["retained_bytes"]}, {"rechecks", own["rechecks"]}});
  }
  Json policies = Json::array();
  for (const auto& [bytes, policy] : by_size) policies.push_back(policy);
  const double bytes = heap.whole->sizes.at(std::string(choice.present->name()));
  return {{"better_policies", better_policies_json(policies)},
          {"figures",
           {{"of", "retention"},
            {"bytes", std::llround(bytes)},
            {"location_bytes", std::llround(bytes - heap.whole->sizes.at("none"))},
            {"policies", policies}}}};
}

}  // namespace locbench
