#include "harness/advice/cases.hpp"

#include <functional>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/advice/models.hpp"
#include "harness/advice/pricing.hpp"

namespace locbench {
namespace {

using Words = std::vector<std::string>;

Words names_in(const std::vector<std::pair<std::string, int64_t>>& prices) {
  Words names;
  for (const auto& entry : prices) names.push_back(entry.first);
  return names;
}

std::string listed_or_none(const Words& names) {
  return names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "));
}

/// The first managed runtime that the run was for, unless it was for all or none.
std::string asked_runtime(const View& view) {
  std::set<Runtime> asked;
  for (const MeasuredLayout& layout : view.layouts) {
    for (const Row* row : layout.rows) {
      if (const auto runtime = managed_runtime(row->runtime)) asked.insert(*runtime);
    }
  }
  if (asked.empty() || asked.size() >= runtimes_that_mean_all) return "";
  return std::string(runtime_names[raw(*asked.begin())]);
}

/// A tape may have only one kind of item, besides a root for each file.
bool lacks_items(const View& view, const CompilerDescription& compiler) {
  return compiler.token ? !compiler.token->count && !view.has_real_tokens()
                        : view.corpus.is_tape() && view.corpus.nodes <= view.corpus.files;
}

void narrow(std::vector<const View*>& views, std::string_view option, const std::string& wanted,
            const std::function<Words(const View&)>& names_of) {
  if (wanted.empty()) return;
  Words known;
  std::erase_if(views, [&](const View* view) {
    const Words names = names_of(*view);
    std::ranges::copy_if(names, std::back_inserter(known),
                         [&](const auto& name) { return std::ranges::count(known, name) == 0; });
    return std::ranges::count(names, wanted) == 0;
  });
  if (!views.empty()) return;
  throw InputError(
      fmt::format("{} {}: the results have no bytes of span layouts for it; they have {}. "
                  "`locbench run` takes --layouts and --runtimes",
                  option, wanted, listed_or_none(known)));
}

}  // namespace

std::vector<std::pair<std::string, int64_t>> priced(const View& view,
                                                    CompilerDescription compiler) {
  std::vector<std::pair<std::string, int64_t>> prices;
  for (const MeasuredLayout* layout : view.layouts_on(compiler.managed)) {
    compiler.present = layout->about.name;
    if (const auto price = price_of(view, *layout, compiler))
      prices.emplace_back(compiler.present, price->total());
  }
  return prices;
}

std::vector<std::string> runtimes_of(const View& view) {
  Words names{view.allocator};
  for (const std::string_view name : runtime_names) {
    if (!priced(view, {.managed = managed_runtime(name)}).empty()) names.emplace_back(name);
  }
  return names;
}

CompilerDescription with_options(CompilerDescription compiler, const Criteria& criteria) {
  if (!criteria.runtime.empty()) compiler.managed = managed_runtime(criteria.runtime);
  if (!criteria.runtime.empty() && compiler.managed) compiler.has_objects = true;
  if (!criteria.baseline.empty() && criteria.baseline != compiler.present) {
    compiler.present = criteria.baseline;
    compiler.location.reset();
  }
  compiler.workload = criteria.scenario.value_or(compiler.workload);
  return compiler;
}

std::optional<CompilerDescription> described(const Results& run, const Criteria& criteria) {
  return criteria.compiler ? criteria.compiler : stored_compiler(run);
}

std::optional<Case> case_of(const View& view, CompilerDescription compiler,
                            const Criteria& criteria, bool assumed) {
  Case made{&view, with_options(std::move(compiler), criteria), criteria, assumed};
  // A preset says nothing of trivia that the run doesn't.
  if (assumed) made.compiler.trivia = view.run->setting("trivia") == "true";
  if (lacks_items(view, made.compiler)) return std::nullopt;
  const auto prices = priced(view, made.compiler);
  const Words known = names_in(prices);
  if (std::ranges::count(known, made.compiler.present) > 0) return made;
  if (!assumed || known.empty() || !criteria.baseline.empty()) return std::nullopt;
  const auto size = [](const auto& entry) {
    return std::pair(entry.first == usual_baseline, entry.second);
  };
  made.unmeasured = std::exchange(made.compiler.present, std::ranges::max(prices, {}, size).first);
  return made;
}

std::vector<Case> cases_of(const View& view, const Criteria& criteria) {
  std::vector<Case> cases;
  if (const auto own = described(*view.run, criteria)) {
    if (const auto made = case_of(view, *own, criteria, false)) cases.push_back(*made);
    return cases;
  }
  const std::string runtime = criteria.runtime.empty() ? asked_runtime(view) : criteria.runtime;
  for (const auto& [summary, preset] : presets()) {
    if (!runtime.empty() && preset.managed.has_value() != managed_runtime(runtime).has_value())
      continue;
    if (const auto made = case_of(view, with_options(preset, {.runtime = runtime}), criteria, true))
      cases.push_back(*made);
  }
  return cases;
}

std::vector<Case> first_cases(std::span<const View> all, const Criteria& criteria,
                              std::string& failure) {
  std::vector<const View*> views;
  for (const View& view : all) views.push_back(&view);
  std::ranges::stable_partition(views,
                                [](const View* view) { return !view->run->compiler.empty(); });
  narrow(views, "--corpus", criteria.corpus,
         [](const View& view) { return Words{view.corpus.name}; });
  narrow(views, "--runtime", criteria.runtime, runtimes_of);
  narrow(views, "--baseline", criteria.baseline, [](const View& view) {
    Words names;
    for (const MeasuredLayout& layout : view.layouts) names.emplace_back(layout.about.name);
    return names;
  });
  if (views.empty() && !criteria.compiler) return {};
  if (views.empty()) {
    throw InputError(
        "--compiler: the results have no bytes of span layouts to give advice from; measure with "
        "`locbench run --compiler`");
  }
  const View& first = *views[0];
  if (!criteria.requirements.empty() && first.run->subjects.empty()) {
    throw InputError(
        "--require: the results have no `subjects`, which say what each layout needs; measure "
        "again");
  }
  for (const View* view : views) {
    if (!criteria.compiler && view->run->compiler != first.run->compiler) continue;
    if (std::vector<Case> cases = cases_of(*view, criteria); !cases.empty()) return cases;
  }
  const CompilerDescription compiler =
      with_options(described(*first.run, criteria).value_or(presets()[0].description), criteria);
  if (lacks_items(first, compiler)) {
    throw InputError(
        fmt::format("{}: the tape {} has no {}, which this compiler keeps; record them",
                    compiler.name, first.corpus.name, compiler.token ? "tokens" : "nodes"));
  }
  // The report then shows the failure, which a refusal would hide.
  if (const MeasuredLayout* present = first.find(compiler.present, compiler.managed);
      present != nullptr && criteria.baseline.empty() && !present->size->usable()) {
    failure = fmt::format("your present layout, `{}`, has no figures: {}", compiler.present,
                          measurement_obstacle(*present));
    return {};
  }
  const std::string key =
      fmt::format("{}{}: \"present\" is", criteria.compiler ? "--compiler " : "", compiler.name);
  throw InputError(fmt::format(
      "{} {}, but the results have no bytes for that layout on {}; they have {}. "
      "Check the name with `locbench list layouts`, or measure again with this description",
      criteria.baseline.empty() ? key : "--baseline", compiler.present,
      compiler.managed ? facts_of(*compiler.managed).label : first.corpus.name,
      listed_or_none(names_in(priced(first, compiler)))));
}

}  // namespace locbench
