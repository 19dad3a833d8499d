#include "harness/advice/view.hpp"

namespace locbench {
namespace {

/// The run's times of span layouts, by corpus and runtime, in the order of the file.
std::vector<std::pair<const Row*, Times>> timed_groups(const Results& run) {
  std::vector<std::pair<const Row*, Times>> groups;
  for (const Row& row : run.rows) {
    if (row.study != "spans" || row.unit != "ns" || !row.usable() || row.metric == "gc_ns")
      continue;
    auto group = std::ranges::find_if(groups, [&](const auto& one) {
      return one.first->corpus == row.corpus && one.first->runtime == row.runtime;
    });
    if (group == groups.end()) group = groups.insert(group, {&row, {}});
    group->second[{row.metric, row.variant}][row.subject] = &row;
  }
  return groups;
}

std::vector<const Results*> starting_with(const Results& first, std::span<const Results> runs) {
  std::vector<const Results*> all{&first};
  for (const Results& run : runs) all.push_back(&run);
  return all;
}

/// A probe's shapes have no files, and so no side tables.
void add_views(const Results& run, const CorpusFacts& corpus, Catalogue catalogue,
               std::vector<View>& views) {
  for (const char* allocator : {"glibc", "jemalloc"}) {
    View view{&run, corpus, allocator};
    bool any = false;
    for (const Row& row : run.rows) {
      if (row.metric != "bytes_per_item" || row.study != "spans" || row.corpus != corpus.name ||
          row.subject == "none")
        continue;
      const bool is_native = row.runtime == allocator && row.variant.empty();
      if (is_native || (row.variant == module_variant && view.find(row.subject, {}) == nullptr)) {
        view.layouts.push_back(layout_of(run, row, catalogue));
      }
      any |= is_native && row.usable();
    }
    if (any && corpus.files > 0 && corpus.nodes > 0) views.push_back(std::move(view));
  }
}

}  // namespace

std::optional<double> MeasuredLayout::value(std::string_view metric, const Variant& variant,
                                            std::string_view runtime) const {
  for (const Row* row : rows) {
    if (row->metric == metric && row->runtime == (runtime.empty() ? size->runtime : runtime) &&
        row->variant == variant && row->figure &&
        (row->usable() || row->verdict.status == Status::unverified)) {
      return row->figure->value;
    }
  }
  return std::nullopt;
}

bool MeasuredLayout::runs_on(Runtime runtime) const {
  if (is_v8(runtime))
    return is_built_in() ? has_module && not_advised.empty() : !span.module.empty();
  if (!is_built_in()) return span.node.managed.contains(runtime_names[raw(runtime)]);
  return about.adoption.plain && (!about.node.native || is_cruby(runtime));
}

std::vector<const MeasuredLayout*> View::layouts_on(std::optional<Runtime> managed) const {
  std::vector<const MeasuredLayout*> found;
  for (const MeasuredLayout& layout : layouts) {
    const auto own = managed_runtime(layout.size->runtime);
    if (!own || own == managed) found.push_back(&layout);
  }
  return found;
}

const MeasuredLayout* View::find(std::string_view name, std::optional<Runtime> managed) const {
  for (const MeasuredLayout* layout : layouts_on(managed)) {
    if (layout->about.name == name) return layout;
  }
  return nullptr;
}

const Times& View::times_on(std::optional<Runtime> managed) const {
  static const Times none;
  if (!managed) return times;
  return is_v8(*managed) && probed.contains(*managed) ? probed.at(*managed) : none;
}

double View::retained(const MeasuredLayout& layout) const {
  const Variant variant = layout.size->variant == module_variant ? module_variant : Variant{};
  return layout.value("retained_bytes", variant)
      .value_or(layout.value("bytes_per_item", variant).value_or(0) *
                (corpus.tokens + corpus.nodes));
}

MeasuredLayout layout_of(const Results& run, const Row& size, Catalogue catalogue) {
  MeasuredLayout layout{{{.name = size.subject}}, {}, &size};
  for (const std::string_view study : {std::string_view("spans"), std::string_view(size.study)}) {
    for (const SubjectFacts& subject : run.subjects) {
      if (subject.study != study || subject.about.name != size.subject) continue;
      // The retention study says less of a layout than the spans study does.
      if (subject.span || layout.span.offsets.empty()) layout.about = subject.about;
      if (subject.span) layout.span = *subject.span;
    }
  }
  // The results say what was measured, and this program says what it means for a compiler.
  for (const BuiltIn& known : catalogue) {
    if (known.about.name != size.subject || layout.span.is_own) continue;
    const About stored = layout.about;
    static_cast<BuiltIn&>(layout) = known;
    std::tie(layout.about.needs, layout.about.limits) = std::tie(stored.needs, stored.limits);
  }
  for (const Row& row : run.rows) {
    if (row.subject == size.subject && row.corpus == size.corpus && row.study == size.study &&
        row.unit != "ns" && !row.variant.contains("class")) {
      layout.rows.push_back(&row);
    }
  }
  return layout;
}

Times native_times(std::span<const Results> runs, const View& view) {
  Times found;
  for (const Results* run : starting_with(*view.run, runs)) {
    const auto agrees = [&](const char* key) {
      return run->setting(key) == view.run->setting(key);
    };
    if (!found.empty() ||
        !std::ranges::all_of(std::array{"encoding", "keep", "host", "trivia"}, agrees))
      continue;
    for (auto& [row, times] : timed_groups(*run)) {
      if (row->corpus != view.corpus.name || managed_runtime(row->runtime)) continue;
      if (found.empty() || row->runtime == view.allocator) found = std::move(times);
    }
  }
  return found;
}

std::map<Runtime, Times> probed_times(std::span<const Results> runs, const Results& first,
                                      std::string_view corpus) {
  std::map<Runtime, Times> best;
  std::map<Runtime, int> scores;
  for (const Results* run : starting_with(first, runs)) {
    for (auto& [row, times] : timed_groups(*run)) {
      const auto runtime = managed_runtime(row->runtime);
      const bool has_whole =
          std::ranges::any_of(times, [](const auto& one) { return one.first.first == "total_ns"; });
      const int score = 1 + 2 * has_whole + (row->corpus == corpus);
      if (!runtime || score <= scores[*runtime]) continue;
      scores[*runtime] = score;
      best[*runtime] = std::move(times);
    }
  }
  return best;
}

std::vector<View> views_of(std::span<const Results> runs, Catalogue catalogue) {
  std::vector<View> views;
  for (const Results& run : runs) {
    for (const CorpusFacts& corpus : run.corpora) add_views(run, corpus, catalogue, views);
  }
  for (View& view : views) {
    view.times = native_times(runs, view);
    view.probed = probed_times(runs, *view.run, view.corpus.name);
    const auto is_alike = [&](const View& other) {
      return other.corpus.name == view.corpus.name && other.allocator == view.allocator;
    };
    if (std::ranges::count_if(views, is_alike) > 1) view.source = ", from " + view.run->file;
  }
  return views;
}

}  // namespace locbench
