#include "harness/runtimes/modelling.hpp"

#include <algorithm>
#include <cmath>

#include "corpora/json/document.hpp"
#include "harness/results/reader.hpp"

namespace locbench {
namespace {

/// A model of 0 bytes has the tolerance of one of this many.
constexpr double smallest_field = 4;

/// How many items the host keeps, of tokens and of nodes.
struct Population {
  std::array<int64_t, 2> located{};
  std::array<int64_t, 2> synthetic{};

  Population(const Corpus& corpus, bool keeps_tokens) {
    const auto count = [&](const auto& items, bool is_node) {
      for (const auto& item : items) ++(item.synthetic ? synthetic : located)[is_node];
    };
    for (const SourceFile& file : corpus.files) {
      if (keeps_tokens) count(file.tokens, false);
      count(file.nodes, true);
    }
  }

  /// A synthetic item has its slots, and none of the objects.
  Cost cost(const About& about, Runtime runtime, Trap trap) const {
    Cost sum;
    for (const bool is_node : {false, true}) {
      const Shape shape = managed_shape(about, is_node);
      const Cost full = cost_of(shape, runtime, trap);
      const Cost bare = cost_of({shape.embedded}, runtime, trap);
      sum.bytes += located[is_node] * full.bytes + synthetic[is_node] * bare.bytes;
      sum.objects += located[is_node] * full.objects + synthetic[is_node] * bare.objects;
    }
    return sum;
  }
};

struct Modeller {
  std::span<const Row> measured;
  const Corpus& corpus;
  const RunPlan& plan;
  const Probes& probes;
  Population population{corpus, plan.settings.keeps_tokens};
  std::vector<Row> rows;

  bool is_of(const Row& row, const Subject& subject, std::string_view metric) const {
    return row.corpus == corpus.name && row.study == subject.study &&
           row.subject == subject.about.name && row.metric == metric &&
           row.runtime == allocator_names[raw(plan.allocators[0])];
  }

  const Row& plain(const Subject& subject, std::string_view metric) const {
    return *std::ranges::find_if(measured, [&](const Row& row) {
      return row.variant.empty() && is_of(row, subject, metric);
    });
  }

  Verdict verdict_on(const Subject& subject, const Row& side_tables) const {
    const About& about = subject.about;
    if (!side_tables.figure) return side_tables.verdict;
    if (about.needs.tokens && !plan.settings.keeps_tokens) {
      return {Status::unsupported, "it keeps the host's tokens, whose size there is unknown"};
    }
    if (!subject.is_baseline && mean_bytes(about, Runtime::v8, Trap::none) == 0) {
      return {Status::unsupported, "its `about` declares no shape"};
    }
    const Verdict fitness = fitness_of_shapes(about);
    return fitness.has_figures() ? side_tables.verdict : fitness;
  }

  void add_spans(const Subject& subject, Runtime runtime, Trap trap) {
    const About& about = subject.about;
    const Row& side_tables = plain(subject, "side_table_bytes");
    Row row = side_tables;
    row.runtime = runtime_names[raw(runtime)];
    row.variant = variant_of(trap);
    row.origin = "modelled";
    row.verdict = verdict_on(subject, side_tables);
    const bool known = side_tables.figure && row.verdict.status != Status::unsupported;
    Cost cost = population.cost(about, runtime, trap);
    if (known) {
      probes.judge(row, spelling_of_shapes(about), mean_bytes(about, runtime, trap));
      cost.bytes += static_cast<int64_t>(side_tables.figure->value);
      cost.objects += std::max<int64_t>(
          0, static_cast<int64_t>(plain(subject, "retained_blocks").figure->value) -
                 population.located[0] * declared_objects(about.token) -
                 population.located[1] * declared_objects(about.node));
    }
    const auto add = [&](const char* metric, Amount value) {
      rows.push_back(row.with(metric, known ? std::optional(value) : std::nullopt));
    };
    add("bytes_per_item", per(cost.bytes, corpus.tokens + corpus.nodes));
    if (!plan.settings.keeps_tokens) add("bytes_per_kept_node", per(cost.bytes, corpus.nodes));
    add("retained_bytes", cost.bytes);
    add("retained_blocks", cost.objects);
  }

  void add_native_records(const Subject& subject, Runtime runtime) {
    for (Row row : measured) {
      if (!is_of(row, subject, "record_bytes")) continue;
      row.runtime = runtime_names[raw(runtime)];
      row.origin = "modelled";
      if (row.figure) {
        const double bytes = static_cast<double>(row.figure->value) + ruby_slot_bytes;
        row.figure = exactly(bytes);
        // A probe has the same record on tokens too.
        probes.judge(row,
                     spelling_of_shapes({.token = subject.about.node, .node = subject.about.node}),
                     bytes);
      }
      rows.push_back(std::move(row));
    }
  }
};

}  // namespace

void Probes::read(const std::string& path) {
  bool any = false;
  for (Results file = read_results(text_of_file(path), path); Row & row : file.rows) {
    if (!row.notes.contains("shape") || !row.notes.contains("probe") || !row.figure ||
        row.origin != "measured")
      continue;
    any = true;
    const std::string& version = std::get<std::string>(row.notes["probe"]);
    if (!covers(managed_runtime(row.runtime).value_or(Runtime::arena), version)) continue;
    findings_[{row.runtime, row.variant, std::get<std::string>(row.notes["shape"])}] = {
        static_cast<double>(row.figure->value), version};
  }
  if (!any) throw InputError(path + ": no row is of a probe; write the file with `locbench probe`");
}

void Probes::judge(Row& row, const std::string& shape, double modelled) const {
  const auto found = findings_.find({row.runtime, row.variant, shape});
  row.notes["shape"] = shape;
  row.notes["confirmed"] =
      found != findings_.end() && std::abs(found->second.bytes - modelled) <=
                                      model_tolerance * std::max(modelled, smallest_field);
  if (found != findings_.end()) row.notes["probe"] = found->second.version;
}

Variant variant_of(Trap trap) {
  return trap == Trap::none ? Variant{} : Variant{{"trap", std::string(trap_names[raw(trap)])}};
}

std::vector<Row> modelled_rows(std::span<const Row> measured, const Corpus& corpus,
                               const RunPlan& plan, std::span<const Runtime> runtimes,
                               const Probes& probes) {
  Modeller modeller{measured, corpus, plan, probes};
  for (const Runtime runtime : runtimes) {
    for (const Subject* subject : plan.subjects) {
      if (subject->study == "children" && is_cruby(runtime) && subject->about.node.native) {
        modeller.add_native_records(*subject, runtime);
      }
      if (subject->study != "spans" || subject->peer != nullptr) continue;
      for (const Trap trap : {Trap::none, Trap::late_fields, Trap::boxed_number}) {
        if (can_fall_into(subject->about, runtime, trap))
          modeller.add_spans(*subject, runtime, trap);
      }
    }
  }
  return std::move(modeller.rows);
}

}  // namespace locbench
