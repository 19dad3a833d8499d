
#include "harness/advice/cases.hpp"
#include "harness/advice/choice_json.hpp"
#include "harness/advice/heap_json.hpp"
#include "harness/advice/heap_parts.hpp"

namespace locbench {
namespace {

/// For each row: its ratio to each subject of the same rounds.
Json paired_json(const Results& run) {
  const auto key = [](const Row& row) {
    return std::tie(row.study, row.corpus, row.runtime, row.variant, row.metric);
  };
  std::map<decltype(key(run.rows[0])), std::vector<const Row*>> groups;
  for (const Row& row : run.rows) groups[key(row)].push_back(&row);
  Json all = Json::array();
  for (const Row& row : run.rows) {
    Json& ratios = all.emplace_back(Json::object());
    if (!row.timed()) continue;
    for (const Row* other : groups[key(row)]) {
      if (are_paired(row.rounds, other->rounds))
        ratios[other->subject] = interval_json(paired_ratio(row.rounds, other->rounds));
    }
  }
  return all;
}

/// The choice made again with one thing different, and the queries that would reach the limit.
Json what_ifs_json(const Choice& choice) {
  Json json{{"choices", Json::object()}, {"queries", Json::object()}};
  const auto again = [&](std::string_view change, const auto& member, const auto& value) {
    Case other = choice.asked;
    other.compiler.*member = value;
    const Choice made(other);
    json["choices"][std::string(change)] = made.best != nullptr ? Json(made.best->name()) : Json();
  };
  for (const Scenario scenario : {Scenario::compile, Scenario::sourcemap, Scenario::editor}) {
    again(scenario_names[raw(scenario)], &CompilerDescription::workload, scenario);
  }
  for (const bool yes : {false, true})
    again(yes ? "rewritten" : "fixed", &CompilerDescription::rewrites_tree, yes);
  for (const bool yes : {true, false})
    again(yes ? "dropped" : "kept", &CompilerDescription::drops_text, yes);
  again("copies", &CompilerDescription::copies, choice.asked.compiler.copies + 1);
  if (choice.best == nullptr || !choice.best->time) return json;
  const Amount spare =
      (choice.limit - choice.best->time->ratio.value) * choice.best->time->other_ns;
  for (const std::string_view step : std::span(step_names).subspan(1)) {
    const auto time = step_timing(*choice.asked.view, choice.asked.times(), step,
                                  choice.best->name(), choice.present->name());
    if (time && spare > 0 && time->ratio.low > 1)
      json["queries"][std::string(step)] = static_cast<double>(spare / time->added_ns().value);
  }
  return json;
}

/// Whether `other` is no larger, is no more lossy, and relies on nothing unpaid that `one` doesn't.
bool costs_no_more(const View& view, const MeasuredLayout& other, const MeasuredLayout& one) {
  const auto adds = [&](bool Needs::* need) {
    return other.about.needs.*need && !(one.about.needs.*need);
  };
  // Items that are allocated one by one store their ordinals, which their bytes include.
  const bool pays_for_ordinals = view.run->setting("host") == "objects";
  return view.retained(other) <= view.retained(one) && (one.about.lossy || !other.about.lossy) &&
         !adds(&Needs::text) && !adds(&Needs::file) &&
         (pays_for_ordinals || !adds(&Needs::ordinal));
}

/// The layouts in locbench's own host, whatever the compiler.
Json overview_json(const View& view, const Work& work, size_t run) {
  Json layouts = Json::array();
  std::vector<const MeasuredLayout*> trusted = view.layouts_on({});
  std::erase_if(trusted, [](const MeasuredLayout* layout) { return !layout->size->usable(); });
  std::ranges::stable_sort(trusted, {},
                           [&](const MeasuredLayout* layout) { return view.retained(*layout); });
  // Of those that store lines and columns as they are, the best.
  const char* storing = view.find("four-ints", {}) != nullptr ? "four-ints" : usual_baseline;
  for (const MeasuredLayout* layout : trusted) {
    const std::string_view name = layout->about.name;
    const auto footprint = layout->value("footprint_bytes");
    Json& json = layouts.emplace_back(
        Json{{"name", name},
             {"retained", view.retained(*layout)},
             {"size", view.per_unit(view.retained(*layout))},
             {"footprint", footprint ? Json(view.per_unit(*footprint)) : Json()},
             {"beaten", false},
             {"ratios", Json::object()},
             {"added", Json::object()}});
    for (const MeasuredLayout* other : trusted) {
      const auto time = timing(view, view.times, work, name, other->about.name);
      if (time) json["ratios"][std::string(other->about.name)] = interval_json(time->ratio);
      if (time && time->ratio.low > 1 && costs_no_more(view, *other, *layout))
        json["beaten"] = true;
      if (time && other == layout)
        json.update({{"ns", time->other_ns}, {"replayed", time->row->notes.contains("replay")}});
    }
    for (const char* step : {"build", "random", "ordered"}) {
      if (const auto time = step_timing(view, view.times, step, name, storing))
        json["added"][step] = interval_json(time->added_ns());
    }
  }
  return {{"run", run},
          {"corpus", view.corpus.name},
          {"source", view.source},
          {"allocator", view.allocator},
          {"storing", storing},
          {"layouts", layouts}};
}

/// A description's counts and heap are those of one corpus.
Criteria for_corpus(const View& view, const Case& first) {
  Criteria criteria = first.criteria;
  criteria.compiler = described(*view.run, criteria);
  if (criteria.compiler && view.corpus.name != first.view->corpus.name) {
    criteria.compiler->node.count = criteria.compiler->heap_bytes = std::nullopt;
    if (criteria.compiler->token) criteria.compiler->token->count.reset();
  }
  return criteria;
}

/// By present layout and workload. The first of each is the compiler's own.
Json answers_json(const Case& start, const Case& first) {
  const auto managed = start.compiler.managed;
  std::vector<std::string> presents{start.compiler.present};
  for (const auto& [name, bytes] : priced(*start.view, start.compiler)) {
    const auto is_timed = [&name](const auto& entry) { return entry.second.contains(name); };
    if (name != presents[0] &&
        (!managed || start.view->find(name, managed)->runs_on(*managed) ||
         name == first.compiler.present || std::ranges::any_of(start.times(), is_timed)))
      presents.push_back(name);
  }
  Json all = Json::array();
  for (const std::string& present : presents) {
    Json& answers = all.emplace_back();
    for (size_t turn = 0; turn < scenario_names.size(); ++turn) {
      Case one = start;
      const auto scenario =
          static_cast<Scenario>((raw(start.compiler.workload) + turn) % scenario_names.size());
      one.compiler = with_options(one.compiler, {.baseline = present, .scenario = scenario});
      if (present != presents[0]) one.unmeasured.clear();
      answers.push_back(choice_json(Choice(one)));
    }
  }
  return all;
}

/// Each compiler on each runtime of its kind.
void add_menus(const View& view, const Case& first, Json& groups) {
  Criteria criteria = for_corpus(view, first);
  criteria.runtime = criteria.baseline = "";
  criteria.scenario.reset();
  const auto own =
      criteria.compiler
          ? criteria.compiler
          : for_corpus(view, {first.view, {}, {described(*first.view->run, {})}}).compiler;
  const auto add = [&](const CompilerDescription& compiler, bool assumed) {
    for (const std::string& runtime : runtimes_of(view)) {
      if (compiler.managed.has_value() != managed_runtime(runtime).has_value() &&
          (assumed || runtime != first.runtime()))
        continue;
      const auto start =
          case_of(view, with_options(compiler, {.runtime = runtime}), criteria, assumed);
      if (start) groups.push_back(answers_json(*start, first));
    }
  };
  if (own) add(*own, false);
  for (const Preset& preset : presets()) {
    if (!own || own->name != preset.description.name) add(preset.description, true);
  }
}

void add_choices(std::span<const Results> runs, std::span<const View> views,
                 std::span<const Case> cases, Json& json) {
  const Case& first = cases[0];
  if (!first.assumed) json["what_ifs"] = what_ifs_json(Choice(first));
  for (const View& view : views) {
    Json& own = json["each_corpus"].emplace_back(Json::array());
    const std::string& runtime = first.criteria.runtime;
    for (const Case& one : cases_of(view, for_corpus(view, first))) {
      // A cell has no room to say that another layout stands in as the present one.
      if (one.unmeasured.empty() && (runtime.empty() || runtime == one.runtime()))
        own.push_back(choice_json(Choice(one)));
    }
    Json& overviews = json["overviews"];
    overviews.insert(&view == first.view ? overviews.begin() : overviews.end(),
                     overview_json(view, first.work(), view.run - runs.data()));
    add_menus(view, first, json["menus"]);
  }
}

/// For a diagram of each span layout.
Json structures_json(std::span<const Results> runs, Catalogue catalogue) {
  Json all = Json::object();
  for (const Results& run : runs) {
    for (const SubjectFacts& subject : run.subjects) {
      const Row key{"spans", "", std::string(subject.about.name)};
      if (subject.study != key.study || !subject.with_slots || key.subject == "none" ||
          all.contains(key.subject))
        continue;
      const MeasuredLayout layout = layout_of(run, key, catalogue);
      Json& json = all[key.subject] = structure_json(layout);
      json.update({{"wrapped", layout.about.node.native}, {"managed", Json::object()}});
      for (const auto& [name, bytes] : layout.span.node.managed) {
        if (const auto runtime = managed_runtime(name); runtime && layout.runs_on(*runtime))
          json["managed"][name] = bytes;
      }
    }
  }
  return all;
}

}  // namespace

std::string advice_for(std::span<const Results> runs, Catalogue catalogue,
                       const Criteria& criteria) {
  const Json none = Json::array();
  Json json{{"runs", none},        {"choices", none},
            {"each_corpus", none}, {"overviews", none},
            {"menus", none},       {"what_ifs", nullptr},
            {"heap", nullptr},     {"structures", structures_json(runs, catalogue)}};
  for (const Results& run : runs)
    json["runs"].push_back(
        {{"name", run.file}, {"renamed", run.renamed}, {"paired", paired_json(run)}});
  for (const std::string_view name : runtime_names) {
    const RuntimeFacts& facts = facts_of(*managed_runtime(name));
    json["runtimes"][std::string(name)] = {facts.label, facts.header, facts.reference, facts.word};
  }
  const std::vector<View> views = views_of(runs, catalogue);
  View heap;
  std::string failure;
  std::vector<Case> cases;
  // A real heap is better evidence than any model of a tree.
  if (const auto whole = whole_heap_case(runs, catalogue, criteria, views.empty(), heap))
    cases = {*whole};
  if (heap.run != nullptr)
    json["heap"] = {{"run", heap.run - runs.data()}, {"corpus", heap.corpus.name}};
  if (heap.run != nullptr && (!heap.whole || heap.whole->is_snapshot))
    json["heap"].update(snapshot_json(heap, cases.empty() ? nullptr : cases.data()));
  if (heap.whole && !heap.whole->is_snapshot && !cases.empty())
    json["heap"].update(session_json(heap, Choice(cases[0])));
  if (heap.run == nullptr) cases = first_cases(views, criteria, failure);
  if (heap.run == nullptr && !cases.empty()) add_choices(runs, views, cases, json);
  for (const Case& one : cases) json["choices"].push_back(choice_json(Choice(one)));
  json["heaps"] = heaps_json(runs);
  json["failure"] = failure;
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace locbench
