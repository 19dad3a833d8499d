#include "harness/advice/choice_json.hpp"

#include <fmt/format.h>

#include "harness/advice/models.hpp"

namespace locbench {
namespace {

Json or_null(const auto& optional) { return optional ? Json(*optional) : Json(); }

Json name_json(const Candidate* one) { return one != nullptr ? Json(one->name()) : Json(); }

Json size_json(const std::optional<DescribedSize>& size) {
  if (!size) return {};
  Json json{{"bytes", size->bytes}, {"align", size->align}};
  if (size->count) json["count"] = *size->count;
  if (size->lacks_file) json["file"] = false;
  return json;
}

Json compiler_json(const CompilerDescription& compiler) {
  Json json{{"compiler", 1},
            {"runtime", compiler.managed ? runtime_names[raw(*compiler.managed)] : "native"},
            {"workload", scenario_names[raw(compiler.workload)]},
            {"present", compiler.present},
            {"node", size_json(compiler.node)},
            {"token", size_json(compiler.token)},
            {"tree", compiler.rewrites_tree ? "rewritten" : "fixed"},
            {"storage", compiler.has_objects ? "objects" : "arena"},
            {"text", compiler.drops_text ? "dropped" : "kept"},
            {"trivia", compiler.trivia},
            {"copies", compiler.copies},
            {"heap_bytes", or_null(compiler.heap_bytes)}};
  if (compiler.location) json["location"] = size_json(compiler.location);
  return json;
}

/// The file of locbench's that was measured, if there is one.
Json header_json(const MeasuredLayout& layout, const CompilerDescription& compiler) {
  std::string stem(layout.about.name);
  std::ranges::replace(stem, '-', '_');
  if (!layout.is_built_in()) return {};
  if (layout.has_module && (compiler.is_on_v8() || !layout.span.module.empty()))
    return "layouts/javascript/" + stem + ".mjs";
  if (compiler.managed && is_jvm(*compiler.managed) && !layout.about.adoption.stores_lines)
    return "layouts/java/LineTable.java";
  const std::string_view header = layout.about.adoption.header;
  return header.empty() ? "layouts/spans/" + stem + ".hpp" : fmt::format("layouts/{}", header);
}

Json layout_json(const Choice& choice, const Candidate& one) {
  const View& view = *choice.asked.view;
  const CompilerDescription& compiler = choice.asked.compiler;
  const MeasuredLayout& layout = *one.layout;
  Json json{{"name", one.name()}, {"usable", one.obstacle.empty()}};
  if (!one.obstacle.empty()) json["reason"] = one.obstacle;
  json.update({{"tree_bytes", one.price ? Json(one.tree_bytes()) : Json()}, {"time", nullptr}});
  if (one.time) {
    if (!choice.on_tape) json["time"] = interval_json(one.time->ratio, "ratio");
    if (choice.on_tape)
      json["added_ms"] = interval_json(
          scaled(one.time->added_ns(), (view.corpus.tokens + view.corpus.nodes) / 1e6));
    json["rounds"] = one.time->rounds;
  }
  if (const auto& price = one.price) {
    json.update({{"saved_bytes", choice.saved(one)},
                 {"saved_share", per(choice.saved(one), choice.whole_bytes)},
                 {"item_bytes", Json::object()}});
    for (const auto& [item, bytes] : price->item_bytes)
      json["item_bytes"][item] = std::llround(bytes);
    for (const auto& [part, bytes] : {std::pair{"items", price->items},
                                      {"outside", price->outside},
                                      {"recovery", price->recovery},
                                      {"text", price->text},
                                      {"copies", price->copies}}) {
      json["parts"][part] = std::llround(bytes);
    }
    if (view.whole) json["heap_bytes"] = std::llround(one.tree_bytes() + view.whole->outside_tree);
  }
  std::vector<std::string_view> changes(one.changes.size());
  std::ranges::transform(one.changes, changes.begin(), &Adaptation::words);
  const std::string_view standalone = compiler.managed ? "" : layout.about.adoption.standalone;
  // The limits of a layout in C++ don't hold for its JavaScript module.
  json.update(
      {{"standing", choice.standing(one)},
       {"changes", changes},
       {"limits", compiler.is_on_v8() && layout.span.module.empty() ? "" : layout.about.limits},
       {"header", header_json(layout, compiler)},
       {"standalone",
        standalone.empty() ? Json() : Json(fmt::format("layouts/standalone/{}", standalone))},
       {"ours", layout.is_ours()}});
  Json& shown = json["shown"] = {
      {"own", layout.span.is_own},
      {"trusted", layout.size->usable()},
      {"too_slow", choice.is_too_slow(one)},
      {"worthwhile", one.price && choice.is_worthwhile(one)},
      {"location_bytes",
       layout.value("bytes_per_item") ? Json(view.per_unit(view.retained(layout))) : Json()}};
  if (&one == choice.best || &one == choice.present) shown["structure"] = structure_json(layout);
  return json;
}

/// Where the times are from, and on a managed runtime what a probe timed of single queries.
Json times_json(const Choice& choice) {
  const Case& asked = choice.asked;
  Json json{{"corpus", ""}, {"probe", ""}, {"queries", Json::object()}};
  const auto note = [&](const Row& row) {
    json["corpus"] = row.corpus;
    if (row.notes.contains("probe")) json["probe"] = std::get<std::string>(row.notes.at("probe"));
  };
  const auto probed = asked.view->probed.find(asked.compiler.managed.value_or(Runtime::arena));
  for (const std::string_view step : std::span(step_names).subspan(1)) {
    if (choice.best == nullptr || probed == asked.view->probed.end()) break;
    if (const auto time = step_timing(*asked.view, probed->second, step, choice.best->name(),
                                      choice.present->name())) {
      json["queries"][std::string(step)] = interval_json(time->ratio);
      note(*time->row);
    }
  }
  if (choice.present->time) note(*choice.present->time->row);
  return json;
}

}  // namespace

Json interval_json(const Interval& interval, const char* name) {
  return {{name, static_cast<double>(interval.value)},
          {"low", static_cast<double>(interval.low)},
          {"high", static_cast<double>(interval.high)}};
}

std::string start_of(const MeasuredLayout& layout, const CompilerDescription& compiler) {
  const std::string_view standalone = layout.about.adoption.standalone;
  if (!compiler.managed && !standalone.empty())
    return fmt::format("layouts/standalone/{}", standalone);
  const Json header = header_json(layout, compiler);
  return header.is_string() ? header.get<std::string>() : "";
}

Json structure_json(const MeasuredLayout& layout) {
  const About& about = layout.about;
  const auto fields = [&](Slots slots, int64_t undeclared = 0) {
    Json all = Json::array();
    for (const TypeField& field : type_of(slots))
      all.push_back({field.name, field_bytes(Runtime::arena, {field})});
    if (all.empty() && undeclared > 0)
      all.push_back({fmt::format("{} bytes of its own", undeclared), undeclared});
    return all;
  };
  Json json{{"idea", layout.is_built_in()    ? about.adoption.idea
                     : about.summary.empty() ? "your own layout"
                                             : about.summary},
            {"tables",
             layout.is_built_in() ? about.adoption.tables : "whatever its store and its File hold"},
            {"module", layout.span.module},
            {"token", fields(about.token.embedded, layout.span.token.bytes)},
            {"node", fields(about.node.embedded, layout.span.node.bytes)},
            {"objects", Json::array()}};
  if (!layout.span.module.empty()) json["node"].clear();
  for (const std::string& name : layout.span.fields) json["node"].push_back({name, 8});
  for (const Slots object : about.node.objects) {
    if (object.bytes() > 0) json["objects"].push_back(fields(object));
  }
  return json;
}

Json choice_json(const Choice& choice) {
  const Case& asked = choice.asked;
  const auto& [compiler, corpus, criteria] =
      std::tie(asked.compiler, asked.view->corpus, asked.criteria);
  const Preset* preset = asked.view->whole ? nullptr : find_preset(compiler.name);
  // A tape has the real parser's numbers of tokens and nodes.
  const bool has_counts =
      corpus.is_tape() || (compiler.node.count && (!compiler.token || compiler.token->count));
  Json json{
      {"action", action_names[raw(choice.action)]},
      {"present", choice.present->name()},
      {"choice", name_json(choice.action == Action::switch_layout ? choice.best : choice.present)},
      {"candidate", name_json(choice.best)},
      {"description", compiler.name},
      {"assumed", asked.assumed},
      {"counted", asked.view->whole || (has_counts && preset == nullptr)},
      {"compiler", compiler_json(compiler)},
      {"corpus",
       {{"name", corpus.name},
        {"files", corpus.files},
        {"bytes", corpus.bytes},
        {"tokens", corpus.tokens},
        {"nodes", corpus.nodes}}},
      {"runtime", asked.runtime()},
      {"origin", "modelled"},
      {"rule",
       {{"least_saving", least_saving},
        {"share_of_bytes", choice.whole_bytes},
        {"most_time_ratio", choice.limit},
        {"require", criteria.requirements},
        {"budget", or_null(criteria.budget)},
        {"mix", criteria.mix.empty() ? Json() : Json(criteria.mix)},
        {"timed_whole", is_timed_whole(asked.times(), asked.work())}}},
      {"cautions", cautions(choice)},
      {"layouts", Json::array()}};
  for (const Candidate& one : choice.candidates)
    json["layouts"].push_back(layout_json(choice, one));
  json["shown"] = {
      {"source", asked.view->source},
      {"generated", corpus.generated},
      {"replayed", corpus.is_tape()},
      {"unit", asked.view->keeps_tokens() ? "item" : "node"},
      {"whole", !asked.view->whole               ? ""
                : asked.view->whole->is_snapshot ? "snapshot"
                                                 : "retention"},
      {"preset", preset != nullptr ? preset->summary : ""},
      {"runtime", facts_of(compiler.managed.value_or(
                               asked.runtime() == "jemalloc" ? Runtime::jemalloc : Runtime::glibc))
                      .label},
      {"nearest", asked.present_is_nearest},
      {"fallback", name_json(choice.fallback)},
      {"most_added_ms", choice.on_tape ? Json((choice.limit - 1) * choice.present->time->other_ns *
                                              (corpus.tokens + corpus.nodes) / 1e6)
                                       : Json()},
      {"options",
       {{"baseline", criteria.baseline},
        {"runtime", criteria.runtime},
        {"scenario", criteria.scenario ? scenario_names[raw(*criteria.scenario)] : ""},
        {"budget", or_null(criteria.budget)},
        {"slowdown", or_null(criteria.slowdown)}}},
      {"times", times_json(choice)}};
  return json;
}

}  // namespace locbench
