#include "harness/runtimes/modules.hpp"

#include <cmath>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "corpora/input/encoding.hpp"
#include "corpora/json/document.hpp"
#include "harness/runtimes/modules.json.hpp"
#include "harness/runtimes/probe.hpp"
#include "harness/runtimes/scripts.hpp"

namespace locbench {
namespace {

constexpr uint64_t most_module_items = 150000;
constexpr uint32_t module_rounds = 14;
constexpr std::array<std::string_view, 4> module_steps{"gc_ns", "convert_ordered_ns",
                                                       "convert_random_ns", "contains_ns"};

std::vector<BuiltIn> read_built_in_layouts() {
  std::vector<BuiltIn> all;
  for (const Subject* subject : subjects_of("spans")) {
    if (!subject->is_own) all.push_back({subject->about});
  }
  const Document modules(modules_json, {"layouts/javascript"});
  for (const Field& about : modules.root().items()) {
    const auto text = [&](std::string_view key) { return lasting(about[key].string()); };
    auto layout =
        std::ranges::find(all, text("name"), [](const BuiltIn& one) { return one.about.name; });
    if (layout == all.end()) {
      layout =
          all.insert(layout, {{text("name"), text("summary"), text("origin"), text("limits")}});
      layout->about.adoption = {.idea = text("summary"),
                                .stores_lines = about["storesLines"].flag()};
    }
    *layout = {layout->about, true, text("notAdvised"), about["releasedByHand"].flag()};
  }
  return all;
}

/// One that failed before it could tell its name goes by its file's.
SubjectFacts module_facts(const ModulePlan::Module& module, const nlohmann::json& figures) {
  const nlohmann::json about = figures.value("about", nlohmann::json::object());
  const auto needs = about.value("needs", std::set<std::string>{});
  return {.study = "spans",
          .about = {.name = lasting(about.value("name", utf8_name(module.path.stem().native()))),
                    .summary = lasting(about.value("summary", "")),
                    .origin = lasting(about.value("origin", "")),
                    .limits = lasting(about.value("limits", "")),
                    .needs = {.text = needs.contains("text"), .file = needs.contains("file")}},
          .span = SpanFacts{.offsets = about.value("offsets", false) ? "columns" : "none",
                            .is_own = module.is_own,
                            .module = utf8_name(module.path.filename().native()),
                            .fields = about.value("fields", std::vector<std::string>{})}};
}

void check_modules(const ModulePlan& plan, const nlohmann::json& figures,
                   std::span<const SubjectFacts> subjects) {
  std::set<std::string_view> names;
  for (const BuiltIn& layout : built_in_layouts()) names.insert(layout.about.name);
  for (const Subject* subject : subjects_of("spans")) names.insert(subject->about.name);
  for (size_t i = 0; i < subjects.size(); ++i) {
    std::string fault = figures[i].value("invalid", "");
    const std::string_view name = subjects[i].about.name;
    if (fault.empty() && plan.modules[i].is_own && !names.insert(name).second) {
      fault = fmt::format("the name '{}' is taken; give yours a name of its own in `about`", name);
    }
    if (fault.empty()) continue;
    throw InputError(
        fmt::format("{}: {} (see docs/contract.md)", plan.modules[i].path.string(), fault));
  }
}

class ModuleRows {
 public:
  ModuleRows(Runtime runtime, const Corpus& corpus, const nlohmann::json& figures,
             std::span<const SubjectFacts> subjects, uint64_t sampled_items)
      : runtime_(runtime),
        corpus_(corpus),
        figures_(figures),
        subjects_(subjects),
        sampled_items_(sampled_items) {}

  void add_bytes() {
    const auto items = static_cast<double>(corpus_.tokens + corpus_.nodes);
    for (size_t module = 0; module < subjects_.size(); ++module) {
      add_size(module, "bytes_per_item", "bytes", 1);
      add_size(module, "retained_bytes", "bytes", items);
      add_size(module, "side_table_bytes", "tableBytes", items);
    }
  }

  /// `work` is a metric or a scenario.
  void add_times(const std::string& work) {
    const bool is_step = work.ends_with("_ns");
    const size_t first = rows.size();
    for (size_t module = 0; module < subjects_.size(); ++module) {
      const nlohmann::json samples = figures_[module].value("samples", nlohmann::json::object());
      if (module == 0 && !samples.contains(work)) continue;
      Row& row = add(module, is_step ? work : "total_ns",
                     is_step ? Variant{} : Variant{{"scenario", work}});
      if (row.verdict.has_figures()) row.set_times(samples[work].get<WorkerSamples>());
    }
    compare_times(std::span(rows).subspan(first));
  }

  std::vector<Row> rows;

 private:
  Row& add(size_t module, std::string_view metric, Variant variant) {
    Row row{"spans", corpus_.name, std::string(subjects_[module].about.name),
            std::string(runtime_names[raw(runtime_)]), std::move(variant)};
    row.notes["probe"] = figures_[0]["version"].get<std::string>();
    row.notes["sampled_items"] = static_cast<int64_t>(sampled_items_);
    if (const auto verdict = figures_[module].find("verdict"); verdict != figures_[module].end()) {
      row.verdict = {(*verdict)["status"] == "wrong" ? Status::wrong : Status::crashed,
                     (*verdict)["reason"]};
    }
    return rows.emplace_back(row.with(metric));
  }

  /// Above the baseline, with the range that the two workers of each allow.
  void add_size(size_t module, std::string_view metric, const char* key, double items) {
    Row& row = add(module, metric, module_variant);
    if (!row.verdict.has_figures()) return;
    const auto sizes = [&](size_t of) {
      const nlohmann::json& workers = figures_[of]["sizes"];
      return std::minmax({workers[0][key].get<double>(), workers[1][key].get<double>()});
    };
    const auto [least, most] = sizes(module);
    const auto [none_least, none_most] = sizes(0);
    const auto rounded = [&](double each) {
      return module == 0 ? 0 : std::max(std::round(100 * each), 0.0) / 100 * items;
    };
    // A reading is never too low.
    row.figure = {rounded(least - none_least), rounded(least - none_most),
                  rounded(most - none_least)};
    row.ranged = true;
  }

  Runtime runtime_;
  const Corpus& corpus_;
  const nlohmann::json& figures_;
  std::span<const SubjectFacts> subjects_;
  uint64_t sampled_items_;
};

}  // namespace

Catalogue built_in_layouts() {
  static const std::vector<BuiltIn> all = read_built_in_layouts();
  return all;
}

void add_modules(Results& results, Runtime runtime, const Corpus& corpus, const ModulePlan& plan,
                 bool required) {
  if (plan.modules.size() < 2) return;
  try {
    program_of(runtime);
  } catch (const InputError& missing) {
    if (required) throw;
    fmt::print(stderr, "locbench: nothing was timed on V8: {}\n", missing.what());
    return;
  }
  std::vector<std::string> work;
  if (plan.times_steps) work.assign(module_steps.begin(), module_steps.end());
  for (const Scenario scenario : plan.scenarios) work.emplace_back(scenario_names[raw(scenario)]);
  uint64_t items = 0;
  nlohmann::json job{{"runtime", runtime_names[raw(runtime)]},
                     {"program", program_of(runtime)},
                     {"seconds", plan.time_limit.count()},
                     {"rounds", plan.rounds > 0 ? plan.rounds : module_rounds},
                     {"seed", plan.seed},
                     {"keeps_tokens", plan.keeps_tokens},
                     {"metrics", work},
                     {"edge_cases", module_edge_cases()},
                     {"files", module_files(corpus, std::max(most_module_items, plan.least_items),
                                            plan.seed, items)}};
  job["copies"] = (plan.least_items + items - 1) / items;
  for (const ModulePlan::Module& module : plan.modules) {
    job["modules"].push_back({{"path", std::filesystem::absolute(module.path).lexically_normal()},
                              {"own", module.is_own}});
  }
  const nlohmann::json figures =
      nlohmann::json::parse(run_script(python_module("locbench_probes"), job.dump()));
  std::vector<SubjectFacts> subjects(plan.modules.size());
  std::ranges::transform(plan.modules, figures, subjects.begin(), module_facts);
  check_modules(plan, figures, subjects);
  ModuleRows written(runtime, corpus, figures, subjects, items);
  written.add_bytes();
  for (const std::string& one : work) written.add_times(one);
  results.rows.insert(results.rows.end(), written.rows.begin(), written.rows.end());
  for (const SubjectFacts& subject : subjects) {
    const auto is_same = [&](const SubjectFacts& other) {
      return other.study == subject.study && other.about.name == subject.about.name;
    };
    if (std::ranges::none_of(results.subjects, is_same)) results.subjects.push_back(subject);
  }
}

}  // namespace locbench
