#include "harness/advice/heap_json.hpp"

#include <cmath>
#include <sstream>

#include "harness/advice/cases.hpp"
#include "harness/advice/heap_answer.hpp"
#include "harness/advice/owner_tree.hpp"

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
  return {{"answer",
           {{"lead", answer.lead},
            {"findings", answer.findings},
            {"steps", steps},
            {"notes", answer.notes}}},
          {"text", to_text(answer)},
          {"figures", figures_json({*heap.run, heap.corpus.name})}};
}

Json owners_json(const Results& run) {
  Json all = Json::object();
  for (const Row& row : run.rows) {
    if (row.study != "heap" || all.contains(row.corpus)) continue;
    Json& lines = all[row.corpus] = Json::array();
    for (const auto& [depth, label, bytes, location_bytes] : owner_tree(run.rows, row.corpus))
      lines.push_back({depth, label, bytes, location_bytes});
  }
  return all;
}

}  // namespace locbench
