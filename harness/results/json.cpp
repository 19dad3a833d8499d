#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "harness/results/metrics.hpp"
#include "harness/results/results.hpp"

namespace locbench {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Interval& time) {
  return {{"value", five_digits(time.value)},
          {"low", five_digits(time.low)},
          {"high", five_digits(time.high)}};
}

void add_figure(Json& json, const Row& row) {
  const auto number = [&](Amount amount) {
    return metric_named(row.metric).is_count() ? Json(static_cast<int64_t>(amount))
                                               : Json(static_cast<double>(amount));
  };
  if (row.timed()) return json.update(json_of(*row.figure));
  json["value"] = number(row.figure->value);
  if (row.ranged)
    json.update({{"low", number(row.figure->low)}, {"high", number(row.figure->high)}});
}

void add_timing(Json& json, const Row& row) {
  if (row.ratio) {
    json["ratio"] = {{"to", row.ratio->to}};
    json["ratio"].update(json_of(row.ratio->interval));
  }
  json["control"] = json_of(row.rounds.control);
  json["tied_with"] = row.tied_with;
  json["samples"] = row.rounds.samples;
  if (const Rounds& extra = row.extra_rounds; !extra.samples.empty()) {
    json["extra"] = {{"samples", extra.samples}, {"control", json_of(extra.control)}};
  }
}

Json json_of(const Row& row) {
  Json json{{"study", row.study},     {"corpus", row.corpus},   {"subject", row.subject},
            {"runtime", row.runtime}, {"variant", row.variant}, {"metric", row.metric}};
  if (row.figure) add_figure(json, row);
  json["unit"] = row.unit;
  json["origin"] = row.origin;
  json["status"] = row.verdict.status_name();
  if (!row.verdict.reason.empty()) json["reason"] = row.verdict.reason;
  for (const auto& note : row.notes) {
    std::visit([&](const auto& value) { json[note.first] = value; }, note.second);
  }
  if (!row.series.empty()) json["series"] = row.series;
  if (row.timed()) add_timing(json, row);
  return json;
}

Json json_of(const CorpusFacts& corpus) {
  Json json{{"name", corpus.name},           {"description", corpus.description},
            {"generated", corpus.generated}, {"digest", corpus.digest},
            {"files", corpus.files},         {"bytes", corpus.bytes},
            {"lines", corpus.lines},         {"tokens", corpus.tokens},
            {"nodes", corpus.nodes}};
  if (!corpus.languages.empty()) json["languages"] = corpus.languages;
  if (const std::vector<std::string>& names = corpus.unclosed; !names.empty())
    json["unclosed"] = {{"files", names.size()}, {"first", names.front()}, {"names", names}};
  if (corpus.is_tape()) json["replayed"] = true;
  for (const auto& [change, count] : corpus.normalised) json["normalised"][change] = count;
  if (const auto& profile = corpus.profile) {
    json["profile"] = {{"tokens_per_line", profile->tokens_per_line},
                       {"token_widths", profile->token_widths},
                       {"node_widths", profile->node_widths},
                       {"depths", profile->depths},
                       {"children", profile->children},
                       {"deepest", profile->deepest},
                       {"non_ascii_bytes", profile->non_ascii_bytes},
                       {"longest_line", profile->longest_line}};
  }
  return json;
}

Json json_of(const ItemFacts& item) {
  Json json{{"bytes", item.bytes}, {"align", item.align}};
  for (const auto& [runtime, bytes] : item.managed) json["managed"][runtime] = bytes;
  return json;
}

Json json_of(const SubjectFacts& subject) {
  const About& about = subject.about;
  Json json{{"study", subject.study},        {"name", about.name},     {"summary", about.summary},
            {"origin", about.origin},        {"limits", about.limits}, {"lossy", about.lossy},
            {"needs", names_of(about.needs)}};
  if (subject.with_slots) {
    json["slots"] = {{"token", counts_of(about.token)}, {"node", counts_of(about.node)}};
  }
  if (const auto& span = subject.span) {
    if (span->module.empty()) {
      json["embedded"] = {{"token", json_of(span->token)}, {"node", json_of(span->node)}};
    } else {
      json.update({{"module", span->module}, {"fields", span->fields}});
    }
    json["offsets"] = span->offsets;
    if (span->is_own) json["own"] = true;
  }
  return json;
}

std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// An array with one element a line, so that results can be read with grep and diff.
std::string lines_of(const auto& elements) {
  std::vector<std::string> lines;
  lines.reserve(elements.size());
  for (const auto& element : elements) lines.push_back("\n  " + dump(json_of(element)));
  return fmt::format("[{}]", fmt::join(lines, ","));
}

}  // namespace

std::vector<std::string_view> names_of(const Needs& needs) {
  std::vector<std::string_view> names;
  for (const auto& [name, need] : need_names) {
    if (needs.*need) names.push_back(name);
  }
  return names;
}

std::vector<std::array<int, 3>> counts_of(const Shape& shape) {
  std::vector<std::array<int, 3>> all{
      {shape.embedded.pointers, shape.embedded.words, shape.embedded.halves}};
  for (const Slots one : shape.objects) {
    if (one.bytes() > 0) all.push_back({one.pointers, one.words, one.halves});
  }
  return all;
}

std::string Results::setting(const std::string& key) const {
  const auto found = context.find(key);
  const auto* text = found != context.end() ? std::get_if<std::string>(&found->second) : nullptr;
  return text != nullptr ? *text : "";
}

std::string_view lasting(const std::string& text) {
  static std::set<std::string> all;
  return *all.insert(text).first;
}

std::string to_json(const Results& results) {
  Json context = Json::object();
  for (const auto& entry : results.context) {
    std::visit([&](const auto& value) { context[entry.first] = value; }, entry.second);
  }
  const std::string compiler =
      results.compiler.empty() ? "" : fmt::format(" \"compiler\": {},\n", results.compiler);
  return fmt::format(
      "{{\"schema\": 1,\n \"context\": {},\n{} \"corpora\": {},\n \"subjects\": {},\n"
      " \"measurements\": {}}}\n",
      dump(context), compiler, lines_of(results.corpora), lines_of(results.subjects),
      lines_of(results.rows));
}

}  // namespace locbench
