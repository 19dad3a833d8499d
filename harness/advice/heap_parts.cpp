#include "harness/advice/heap_parts.hpp"

#include <cmath>
#include <set>
#include <sstream>

#include "corpora/corpus.hpp"
#include "harness/advice/owner_tree.hpp"
#include "harness/results/gate/comparability.hpp"

namespace locbench {
namespace {

int64_t whole_figure(const Row* row) {
  return row != nullptr ? std::llround(row->figure->value) : 0;
}

/// A class, or a class and its field.
std::string part_name(const Row& row) {
  std::string name;
  for (const auto& [key, value] : row.variant)
    name += (name.empty() || value.empty() ? "" : ".") + value;
  return name;
}

Json line_json(const std::string& name, int64_t bytes, int64_t location_bytes, Json more) {
  more.update({{"name", name}, {"bytes", bytes}, {"marked", std::min(location_bytes, bytes)}});
  return more;
}

Json lines_json(const HeapRows& rows) {
  const Json none = Json::array();
  Json json{{"types", none}, {"held", none}, {"owners", none}, {"kinds", none}};
  for (const Row* row : rows.parts("heap", "shallow_bytes")) {
    // Results without the note mark only the classes that are locations themselves.
    const int64_t marked =
        row->notes.contains("location_bytes")
            ? row->number("location_bytes")
            : whole_figure(rows.find("locations", "shallow_bytes", row->variant));
    json["types"].push_back(
        line_json(part_name(*row), whole_figure(row), marked,
                  {{"count", whole_figure(rows.find("heap", "retained_blocks", row->variant))}}));
  }
  for (const Row* row : rows.parts("locations", "held_bytes")) {
    json["held"].push_back(line_json(part_name(*row), whole_figure(row), whole_figure(row),
                                     {{"count", row->number("objects")}}));
  }
  for (const auto& [depth, label, bytes, location_bytes] : owner_tree(rows.run.rows, rows.name))
    json["owners"].push_back(line_json(label, bytes, location_bytes, {{"depth", depth}}));
  for (const Row* row : rows.parts("locations", "shallow_bytes")) {
    json["kinds"].push_back(line_json(part_name(*row), whole_figure(row), whole_figure(row),
                                      {{"role", row->words("role")}}));
  }
  return json;
}

/// Results list the largest parts, and sum the others.
struct ListedParts {
  ListedParts(const HeapRows& rows, std::string_view subject, std::string_view metric) {
    for (const Row* row : rows.parts(subject, metric)) {
      const std::string name = part_name(*row);
      if (name == "(other classes)" || name == "untyped, from other places") {
        has_rest = true;
      } else {
        bytes[name] = whole_figure(row);
        if (!row->notes.contains("is_untyped")) smallest = bytes[name];
      }
    }
  }

  /// What is not listed is no larger than the smallest that is.
  int64_t most_of(const std::string& name) const {
    return bytes.contains(name) ? bytes.at(name) : has_rest ? smallest : 0;
  }
  bool is_bound(const std::string& name) const { return has_rest && !bytes.contains(name); }

  std::map<std::string, int64_t> bytes;
  int64_t smallest = 0;
  bool has_rest = false;
};

/// From the most growth. A line has a name, its bytes before and after, and whether the smaller is
/// only a bound.
Json part_changes_json(const ListedParts& before, const ListedParts& after, double least_bytes) {
  if (before.bytes.empty() || after.bytes.empty()) return Json::array();
  std::map<std::string, int64_t> names = before.bytes;
  names.insert(after.bytes.begin(), after.bytes.end());
  std::multimap<int64_t, Json> lines;
  for (const auto& [name, bytes] : names) {
    const int64_t step = after.most_of(name) - before.most_of(name);
    const bool is_bound = before.is_bound(name) || after.is_bound(name);
    if (std::abs(static_cast<double>(step)) > least_bytes &&
        !(step > 0 ? after : before).is_bound(name))
      lines.emplace(-step, Json{name, before.most_of(name), after.most_of(name), is_bound});
  }
  Json all = Json::array();
  for (const auto& [step, line] : lines) all.push_back(line);
  return all;
}

Json growth_json(const HeapRows& before, const HeapRows& after) {
  constexpr double least_share = 0.0005;
  const auto total = [&](const char* name, std::string_view subject) {
    return Json{name, before.value(subject, "retained_bytes"),
                after.value(subject, "retained_bytes"), false};
  };
  const auto parts = [&](std::string_view subject, std::string_view metric) {
    return part_changes_json({before, subject, metric}, {after, subject, metric},
                             least_share * before.value("heap", "retained_bytes"));
  };
  return Json::array(
      {Json::array({total("The whole heap", "heap"), total("Source locations", "locations")}),
       parts("heap", "shallow_bytes"), parts("locations", "held_bytes")});
}

/// Why `compare` would refuse the pair. Each of its messages has a cause, and after a semicolon a
/// remedy that only its own reader can use.
Json doubts_json(const HeapRows& before, const HeapRows& after) {
  const auto alone = [](const HeapRows& rows, const char* label) {
    Results own{.context = rows.run.context, .file = label};
    std::ranges::copy_if(rows.run.rows, std::back_inserter(own.rows),
                         [&](const Row& row) { return row.corpus == rows.name; });
    return gate::Measurements(std::move(own));
  };
  const auto cause = [](const std::string& message) {
    return message.substr(0, message.find(';'));
  };
  Json all = Json::array();
  try {
    if (const auto pair =
            gate::snapshots_in(alone(before, "the run before"), alone(after, "the run after"))) {
      for (const gate::Finding& doubt : pair->doubts) all.push_back(cause(doubt.detail));
    }
  } catch (const InputError& refusal) {
    all.push_back(cause(refusal.what()));
  }
  return all;
}

/// Each of its `parts` has its bytes, its kind and its name. They add up to the block.
Json laid_out_json(const Row& row) {
  Json parts = Json::array();
  int64_t end = 0;
  int64_t padding = 0;
  const auto reach = [&](int64_t offset, const char* kind, const std::string& name) {
    if (offset <= end) return;
    parts.push_back({offset - end, kind, name.empty() ? "unnamed" : name});
    padding += kind == std::string_view("padding") ? offset - end : 0;
    end = offset;
  };
  std::istringstream lines(row.words("fields"));
  uint32_t offset = 0;
  uint32_t bytes = 0;
  char mark = 0;
  for (std::string name; lines >> offset >> bytes >> mark && std::getline(lines.ignore(), name);) {
    reach(offset, "padding", "padding");
    reach(int64_t{offset} + bytes, mark == '*' ? "location" : "other", name);
  }
  reach(whole_figure(&row), "padding", "padding");
  reach(row.number("block_bytes"), "rounding", "allocator");
  return {{"parts", parts},
          {"variant", row.words("largest_variant")},
          {"sizes", {whole_figure(&row), padding, row.number("block_bytes")}}};
}

}  // namespace

Json heaps_json(std::span<const Results> runs) {
  Json all = Json::array();
  std::optional<HeapRows> earlier;
  for (const Results& run : runs) {
    std::set<std::string> seen;
    for (const Row& row : run.rows) {
      if (row.study != "heap" || !seen.insert(row.corpus).second) continue;
      const HeapRows rows{run, row.corpus};
      all.emplace_back(lines_json(rows))
          .update({{"name", rows.name},
                   {"label", runs.size() > 1 ? rows.name + ", from " + run.file : rows.name},
                   {"bytes", rows.value("heap", "retained_bytes")},
                   {"growth", earlier ? growth_json(*earlier, rows) : Json()},
                   {"doubts", earlier ? doubts_json(*earlier, rows) : Json()}});
      earlier.emplace(rows);
    }
  }
  return all;
}

Json changed_types_json(const HeapRows& rows, std::string_view layout) {
  Json all = Json::array();
  for (const Row& after : rows.run.rows) {
    if (after.metric != "laid_out_bytes" || after.subject != layout || after.corpus != rows.name ||
        !after.usable())
      continue;
    if (const Row* before = rows.find("heap", after.metric, after.variant))
      all.push_back(Json::array({part_name(after), laid_out_json(*before), laid_out_json(after)}));
  }
  return all;
}

}  // namespace locbench
