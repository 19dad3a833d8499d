// The cases with a whole heap: a real snapshot, or the retention study's server.
#include <cmath>
#include <ranges>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/advice/cases.hpp"

namespace locbench {
namespace {

constexpr const char* own_layout = "yours";

bool allows(const std::string& wanted, const std::string& name) {
  return wanted.empty() || wanted == name ||
         (wanted == "native" && (name == "glibc" || name == "jemalloc"));
}

/// What a switch must change depends on what the real locations have.
void describe_present(MeasuredLayout& layout, const Row& holders) {
  if (!holders.notes.contains("nearest_layout")) return;
  layout.about.needs = {.file = !holders.notes.contains("have_file")};
  layout.span.offsets = holders.notes.contains("have_offsets") ? "columns" : "none";
  layout.about.adoption.stores_lines = holders.notes.contains("have_lines");
}

/// A description gives the workload and the present layout. The snapshot gives the sizes.
std::optional<Case> snapshot_case(std::span<const Results> runs, const Results& run,
                                  const Row& total, Catalogue catalogue, const Criteria& criteria,
                                  View& view) {
  const HeapRows totals{run, total.corpus};
  const Row* holders = totals.find("locations", "holders");
  const std::optional<Runtime> runtime = managed_runtime(total.runtime);
  view = {&run, {total.corpus}, runtime ? "" : total.runtime};
  WholeHeap whole{true};
  const double heap = total.figure->value;
  double in_locations = 0;
  for (const Row& row : run.rows) {
    const bool failed = row.metric == "bytes_per_item" && row.variant == module_variant &&
                        row.runtime == total.runtime && !row.usable();
    const bool projected =
        row.metric == "projected_bytes" && &row == totals.find(row.subject, row.metric);
    if (row.subject == "none" || !(failed || projected)) continue;
    std::erase_if(view.layouts,
                  [&](const MeasuredLayout& one) { return one.about.name == row.subject; });
    view.layouts.push_back(layout_of(run, row, catalogue));
    if (!projected) continue;
    whole.sizes[row.subject] = row.figure->value;
    // Any layout's projection gives the heap without locations.
    in_locations =
        heap - row.figure->value +
        totals.value(row.subject, "bytes_per_item") * totals.value("locations", "holders");
  }
  if (holders == nullptr || whole.sizes.empty()) return std::nullopt;
  const bool embeds = !runtime || !is_v8(*runtime);
  if (embeds) in_locations = totals.value("locations", "freed_bytes");
  const double tree = std::max(totals.value("items", "tree_bytes"), std::round(in_locations));
  whole.outside_tree = heap - tree;
  const Row* files = totals.find("input", "files");
  whole.lacks_source = files != nullptr && holders->notes.contains("have_lines") &&
                       (files->figure->value == 0 || files->number("gone_files") > 0);
  const std::string timed = run.corpora.empty() ? "" : run.corpora.back().name;
  view.probed = probed_times(runs, run, timed);
  if (!runtime) view.times = native_times(runs, {&run, {timed}, total.runtime});

  CompilerDescription found{.present = usual_baseline};
  if (holders->notes.contains("nearest_layout")) found.present = holders->words("nearest_layout");
  // A program that ends by itself is no server. On V8, the advice suits either.
  found.workload =
      !embeds || total.words("moment") == "request" ? Scenario::editor : Scenario::compile;
  for (const Scenario scenario : {Scenario::compile, Scenario::sourcemap, Scenario::editor}) {
    if (is_timed_whole(view.times_on(runtime), {scenario})) found.workload = scenario;
  }
  CompilerDescription compiler = with_options(criteria.compiler.value_or(found), criteria);
  std::tie(compiler.name, compiler.managed, compiler.has_objects) =
      std::tuple(view.corpus.name, runtime, true);
  compiler.node = {
      std::llround(per(tree - in_locations, totals.value("items", "retained_blocks")))};
  compiler.token = compiler.location = std::nullopt;
  compiler.heap_bytes = std::llround(heap);
  if (view.find(compiler.present, runtime) == nullptr && !criteria.baseline.empty()) {
    throw InputError(
        fmt::format("--baseline {}: the snapshot's results have no such layout; they have {}",
                    criteria.baseline, fmt::join(std::views::keys(whole.sizes), ", ")));
  }
  // Structs and classes differ too much for the nearest layout to stand for more than the time.
  if (embeds) {
    for (auto& [step, rows] : view.times) {
      if (rows.contains(compiler.present)) rows[own_layout] = rows.at(compiler.present);
    }
    compiler.present = own_layout;
  }
  if (view.find(compiler.present, runtime) == nullptr)
    view.layouts.push_back({{{.name = lasting(compiler.present)}}, {}, holders});
  for (MeasuredLayout& layout : view.layouts) {
    if (layout.about.name == compiler.present) describe_present(layout, *holders);
  }
  whole.sizes[compiler.present] = heap;
  view.whole = std::move(whole);
  return Case{&view, compiler, criteria,
              false, "",       !embeds && criteria.baseline.empty() && !criteria.compiler};
}

/// The study's server is native, and keeps its tokens. `none` is its heap without locations.
std::optional<Case> session_case(const Results& run, const Row& none, Catalogue catalogue,
                                 Criteria criteria, View& view) {
  const auto own = described(run, criteria);
  if (own && own->managed) return std::nullopt;
  const auto corpus = std::ranges::find(run.corpora, none.corpus, &CorpusFacts::name);
  view = {&run, corpus != run.corpora.end() ? *corpus : CorpusFacts{none.corpus}, none.runtime};
  auto& sizes = view.whole.emplace().sizes;
  for (const Row& row : run.rows) {
    // `ignores-options` is a cache with a planted fault, and no layout.
    if (std::tie(row.study, row.corpus, row.runtime, row.variant) !=
            std::tie(none.study, none.corpus, none.runtime, none.variant) ||
        row.subject == "ignores-options")
      continue;
    if (row.metric == "session_ns" && row.usable())
      view.times[{"total_ns", {{"scenario", "editor"}}}][row.subject] = &row;
    if (row.metric != "retained_bytes") continue;
    if (row.usable()) sizes[row.subject] = row.figure->value;
    if (&row != &none) view.layouts.push_back(layout_of(run, row, catalogue));
  }
  criteria.mix.clear();
  Case made{&view, with_options(own.value_or(presets()[0].description), criteria), criteria,
            !own && criteria.baseline.empty()};
  CompilerDescription& compiler = made.compiler;
  const auto size = [](const auto& entry) {
    return std::pair(entry.first == usual_baseline, entry.second);
  };
  if (made.assumed) compiler.present = std::ranges::max_element(sizes, {}, size)->first;
  if (compiler.present == "none" || !sizes.contains(compiler.present)) return std::nullopt;
  compiler.workload = Scenario::editor;
  compiler.token = compiler.token.value_or(compiler.node);
  compiler.heap_bytes = std::llround(sizes[compiler.present]);
  return made;
}

}  // namespace

const Row* HeapRows::find(std::string_view subject, std::string_view metric,
                          const Variant& variant) const {
  const auto found = std::ranges::find_if(run.rows, [&](const Row& row) {
    return row.metric == metric && row.subject == subject && row.study == "heap" &&
           row.corpus == name && row.variant == variant && row.usable();
  });
  return found != run.rows.end() ? &*found : nullptr;
}

double HeapRows::value(std::string_view subject, std::string_view metric) const {
  const Row* row = find(subject, metric);
  return row != nullptr ? static_cast<double>(row->figure->value) : 0;
}

std::vector<const Row*> HeapRows::parts(std::string_view subject, std::string_view metric) const {
  std::vector<const Row*> found;
  for (const Row& row : run.rows) {
    if (row.metric == metric && (subject.empty() || row.subject == subject) &&
        row.study == "heap" && row.corpus == name && !row.variant.empty() && row.usable())
      found.push_back(&row);
  }
  std::ranges::stable_sort(found, std::greater(),
                           [](const Row* row) { return row->figure->value; });
  return found;
}

std::optional<Case> whole_heap_case(std::span<const Results> runs, Catalogue catalogue,
                                    const Criteria& criteria, bool has_no_other, View& view) {
  const std::optional<CompilerDescription>& compiler = criteria.compiler;
  const std::string runtime =
      criteria.runtime.empty() && compiler
          ? std::string(compiler->managed ? runtime_names[raw(*compiler->managed)] : "native")
          : criteria.runtime;
  std::set<std::string> held;
  for (const bool of_snapshots : {true, false}) {
    for (const Results& run : runs) {
      for (const Row& row : run.rows) {
        const bool is_total =
            of_snapshots ? row.study == "heap" && row.subject == "heap" && row.variant.empty()
                         : has_no_other && row.study == "retention" && row.subject == "none" &&
                               row.variant == Variant{{"policy", "keep-all"}};
        if (!is_total || row.metric != "retained_bytes" || !row.usable() || row.figure->value <= 0)
          continue;
        held.insert(fmt::format("the {} {} on {}", of_snapshots ? "snapshot" : "retention study of",
                                row.corpus, row.runtime));
        if (!allows(criteria.corpus, row.corpus) ||
            !allows(of_snapshots ? runtime : criteria.runtime, row.runtime))
          continue;
        auto made = of_snapshots ? snapshot_case(runs, run, row, catalogue, criteria, view)
                                 : session_case(run, row, catalogue, criteria, view);
        if (made || (of_snapshots && has_no_other)) return made;
      }
    }
  }
  view = {};
  std::string asked;
  for (const auto& [option, value] : {std::pair{"corpus", criteria.corpus},
                                      {"runtime", criteria.runtime},
                                      {"baseline", criteria.baseline},
                                      {"compiler", compiler ? compiler->name : ""}}) {
    if (!value.empty()) asked += fmt::format("{}--{} {}", asked.empty() ? "" : " ", option, value);
  }
  if (!has_no_other || held.empty() || asked.empty()) return std::nullopt;
  throw InputError(fmt::format("{}: the results have nothing for that; they have {}", asked,
                               fmt::join(held, ", ")));
}

}  // namespace locbench
