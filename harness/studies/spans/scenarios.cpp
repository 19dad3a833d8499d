#include <numeric>

#include "corpora/front_end/keystroke.hpp"
#include "harness/measure/locations/benchmarks.hpp"
#include "harness/studies/spans/parts.hpp"

namespace locbench {
namespace {

constexpr uint32_t all = std::numeric_limits<uint32_t>::max();

/// A compile: builds some files, visits every node, and gets each diagnostic's location and bytes.
struct Compile {
  const SpanSampler& sampler;
  const SpanOracle& oracle;
  bool whole;
  bool source_map;
  uint32_t items_per_diagnostic = scenario_count("items_per_diagnostic");

  Batch make_batch(Random& random) const {
    std::vector<uint32_t> files(sampler.job.files.size());
    std::iota(files.begin(), files.end(), 0);
    if (!whole) files = sampler.files(random, items_in_a_sample);
    const Slice slice(sampler.job, files);
    const uint64_t diagnostics = 1 + (slice.tokens + slice.nodes) / items_per_diagnostic;
    const Queries items = SpanSampler(slice.job, oracle).items(random, diagnostics);
    return {std::move(files), oracle.for_offsets(slice.job, items)};
  }

  /// A source map converts every token in order, or every node where the host keeps no tokens.
  uint64_t answers(const Job& job, const Batch& batch, const auto& ask) const {
    uint64_t sum = ask(SpanQuery::random, batch.queries);
    sum += ask(SpanQuery::offsets, batch.queries);
    const bool nodes = !job.settings.keeps_tokens;
    for (uint32_t file = 0; source_map && file < job.files.size(); ++file) {
      const SourceFile& source = *job.files[file];
      const auto count = static_cast<uint32_t>(nodes ? source.nodes.size() : source.tokens.size());
      sum += ask(SpanQuery::ordered, std::array{Query{file, 0, {}, count, nodes}});
    }
    return sum;
  }

  Sample run(Runner& runner, const Batch& batch) const {
    const Slice slice(sampler.job, batch.files);
    Checksums sums;
    const double total = runner.time([&] {
      auto layout = runner.subject.make<SpanInstance>(slice.job);
      sums.built = layout->build_all(slice.job);
      sums.built += layout->walk();
      sums.answers = answers(slice.job, batch, [&](SpanQuery kind, std::span<const Query> queries) {
        return layout->run(kind, queries, all);
      });
      layout.reset();
      runner.finish_freeing();
    });
    return {sums, {per(total, slice.tokens + slice.nodes)}};
  }

  Checksums expected(const Batch& batch) const {
    const Slice slice(sampler.job, batch.files);
    uint64_t built = build_checksum(slice.job);
    for (const SourceFile* file : slice.job.files) {
      for (const NodeRecord& node : file->nodes) built += node.kind;
    }
    return {built, answers(slice.job, batch, [&](SpanQuery kind, std::span<const Query> queries) {
              return oracle.checksum(kind, slice.job, queries, all);
            })};
  }
};

/// An editor. For each edit: a keystroke that an incremental parser absorbs, with a few
/// diagnostics; then a full reparse, hovers in that file, and references from anywhere, with their
/// bytes.
struct Editor {
  const SpanSampler& sampler;
  const SpanOracle& oracle;
  uint32_t diagnostics = scenario_count("diagnostics_per_keystroke");
  uint32_t hovers = scenario_count("hovers_per_edit");
  uint32_t references = scenario_count("references_per_edit");

  /// One edit's part of a batch's queries.
  struct Steps {
    /// `item` is the token. `argument` is 0 in a file that has no name to type in.
    Query keystroke;
    std::span<const Query> diagnostics;
    std::span<const Query> hovers;
    std::span<const Query> references;
  };

  Steps steps_of(const Batch& batch, size_t edit) const {
    const auto own =
        std::span(batch.queries).subspan(edit * (1 + diagnostics + hovers + references));
    return {own[0], own.subspan(1, diagnostics), own.subspan(1 + diagnostics, hovers),
            own.subspan(1 + diagnostics + hovers, references)};
  }

  Batch make_batch(Random& random) const {
    const Job& job = sampler.job;
    Batch batch{sampler.files(random, items_in_a_sample)};
    const auto add = [&](const Queries& more) {
      batch.queries.insert(batch.queries.end(), more.begin(), more.end());
    };
    for (const uint32_t file : batch.files) {
      const SpanSampler own(job, oracle, {file});
      const auto edit = random_keystroke(*job.files[file], job.parser != nullptr, random);
      add({{file, edit ? raw(edit->token) : 0, {}, edit.has_value()}});
      add(own.items(random, diagnostics));
      add(job.files[file]->tokens.empty() ? Queries(hovers, {.file = file})
                                          : own.hovers(random, hovers));
      add(oracle.for_offsets(job, sampler.items(random, references)));
    }
    return batch;
  }

  struct Typed {
    TokenEdit edit;
    SourceFile version;
  };

  std::optional<Typed> typed(const Query& keystroke) const {
    if (keystroke.argument == 0) return std::nullopt;
    const SourceFile& file = sampler.file_of(keystroke);
    const TokenEdit edit = keystroke_in(file, TokenId{keystroke.item});
    return Typed{edit, after_keystroke(file, edit)};
  }

  static uint64_t after_reparse(const Steps& steps, const auto& ask) {
    uint64_t sum = ask(SpanQuery::hover, steps.hovers);
    sum += ask(SpanQuery::random, steps.references);
    return sum + ask(SpanQuery::offsets, steps.references);
  }

  Sample run(Runner& runner, const Batch& batch) const {
    const Slice edited(sampler.job, batch.files);
    std::vector<std::optional<Typed>> versions(batch.files.size());
    for (size_t edit = 0; edit < versions.size(); ++edit) {
      versions[edit] = typed(steps_of(batch, edit).keystroke);
    }
    auto& layout = runner.resident<SpanInstance>();
    const auto ask = [&](SpanQuery kind, std::span<const Query> queries) {
      return layout.run(kind, queries, all);
    };
    Checksums sums;
    const double total = runner.time([&] {
      for (size_t edit = 0; edit < batch.files.size(); ++edit) {
        const Steps steps = steps_of(batch, edit);
        if (const std::optional<Typed>& one = versions[edit]) {
          layout.edit(batch.files[edit], one->version, one->edit);
          sums.answers += ask(SpanQuery::random, steps.diagnostics);
        }
        sums.built += layout.build(batch.files[edit]);
        sums.answers += after_reparse(steps, ask);
      }
      runner.finish_freeing();
    });
    return {sums, {per(total, edited.tokens + edited.nodes)}};
  }

  uint64_t expected_diagnostics(const Steps& steps) const {
    const std::optional<Typed> one = typed(steps.keystroke);
    if (!one) return 0;
    const PositionTable positions(one->version.text.view(), sampler.job.settings.encoding);
    const auto location = [&](const auto& item) {
      return item.synthetic
                 ? Location{}
                 : Location{&sampler.file_of(steps.keystroke).uri, positions.range(item.span)};
    };
    uint64_t sum = 0;
    for (const Query& query : steps.diagnostics) {
      sum += kind_of_item(one->version, query) +
             fold(query.is_node ? location(one->version.nodes[query.item])
                                : location(one->version.tokens[query.item]));
    }
    return sum;
  }

  Checksums expected(const Batch& batch) const {
    Checksums sums{build_checksum(Slice(sampler.job, batch.files).job)};
    for (size_t edit = 0; edit < batch.files.size(); ++edit) {
      const Steps steps = steps_of(batch, edit);
      sums.answers += expected_diagnostics(steps);
      sums.answers += after_reparse(steps, [&](SpanQuery kind, std::span<const Query> queries) {
        return oracle.checksum(kind, sampler.job, queries, all);
      });
    }
    return sums;
  }
};

Benchmark benchmark_of(Scenario scenario, const auto& steps) {
  return {
      .metrics = {"total_ns"},
      .variant = {{"scenario", std::string(scenario_names[raw(scenario)])}},
      .make_batch = [steps](Random& random) { return steps.make_batch(random); },
      .run = [steps](Runner& runner, const Batch& batch,
                     uint32_t /*count*/) { return steps.run(runner, batch); },
      .expected = [steps](const Batch& batch, uint32_t /*count*/) { return steps.expected(batch); },
      .is_scenario = true};
}

}  // namespace

Benchmark scenario_benchmark(Scenario scenario, const SpanSampler& sampler,
                             const SpanOracle& oracle, bool whole) {
  return scenario == Scenario::editor
             ? benchmark_of(scenario, Editor{sampler, oracle})
             : benchmark_of(scenario,
                            Compile{sampler, oracle, whole, scenario == Scenario::sourcemap});
}

}  // namespace locbench
