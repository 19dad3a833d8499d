// Whole scenarios, made of the same steps as the single workloads.
#include <numeric>

#include "harness/meters/allocator.hpp"
#include "harness/studies/workload.hpp"

namespace locbench {
namespace {

constexpr uint64_t items_in_a_turn = 60000;
constexpr uint64_t items_per_diagnostic = 2000;
constexpr uint32_t hovers_per_edit = 8;
constexpr uint32_t references_per_edit = 64;
constexpr uint32_t all = std::numeric_limits<uint32_t>::max();

Batch draw_compile(const Job& job, const Oracle& oracle, std::vector<uint32_t> files,
                   Random& random) {
  const Slice slice(job, files);
  const uint64_t diagnostics = 1 + (slice.tokens + slice.nodes) / items_per_diagnostic;
  return {std::move(files), Draws(slice.job, oracle).items(random, diagnostics)};
}

/// Converts every token in order, or every node where the host keeps no tokens.
uint64_t write_source_map(Contender& contender, const Job& job) {
  const bool nodes = !job.settings.keeps_tokens;
  uint64_t sum = 0;
  for (uint32_t file = 0; file < job.files.size(); ++file) {
    const SourceFile& source = *job.files[file];
    const auto count = static_cast<uint32_t>(nodes ? source.nodes.size() : source.tokens.size());
    const Query run{file, 0, {}, count, nodes};
    sum += contender.ask(Ask::ordered, {&run, 1}, all);
  }
  return sum;
}

Outcome compile(Stage& stage, const Batch& batch, bool source_map) {
  const Slice slice(stage.job, batch.files);
  Outcome outcome;
  const double total = stage.time([&] {
    auto contender = stage.make(slice.job);
    outcome.built = contender->build_whole(slice.job);
    outcome.built += contender->walk();
    outcome.answers = contender->ask(Ask::random, batch.queries, all);
    if (source_map) outcome.answers += write_source_map(*contender, slice.job);
    contender.reset();
    if (stage.clock) finish_freeing();
  });
  outcome.costs[0] = per(total, slice.tokens + slice.nodes);
  return outcome;
}

/// For each edit: hovers in the edited file, then references from anywhere.
Batch draw_edits(const Job& job, const Oracle& oracle, const Draws& draws, Random& random) {
  Batch batch{draws.slice(random, items_in_a_turn)};
  for (const uint32_t file : batch.files) {
    const Queries hovers = job.files[file]->tokens.empty()
                               ? Queries(hovers_per_edit, {.file = file})
                               : Draws(job, oracle, {file}).hovers(random, hovers_per_edit);
    const Queries references = draws.items(random, references_per_edit);
    batch.queries.insert(batch.queries.end(), hovers.begin(), hovers.end());
    batch.queries.insert(batch.queries.end(), references.begin(), references.end());
  }
  return batch;
}

Outcome edit(Stage& stage, const Batch& batch, uint32_t /*count*/) {
  const Slice edited(stage.job, batch.files);
  Contender& contender = stage.resident();
  Outcome outcome;
  const double total = stage.time([&] {
    std::span<const Query> left = batch.queries;
    for (const uint32_t file : batch.files) {
      outcome.built += contender.build(file);
      outcome.answers += contender.ask(Ask::hover, left, hovers_per_edit);
      left = left.subspan(hovers_per_edit);
      outcome.answers += contender.ask(Ask::random, left, references_per_edit);
      left = left.subspan(references_per_edit);
    }
    if (stage.clock) finish_freeing();
  });
  outcome.costs[0] = per(total, edited.tokens + edited.nodes);
  return outcome;
}

}  // namespace

Workload scenario_workload(Scenario scenario, const Job& job, const Oracle& oracle,
                           const Draws& draws, bool whole) {
  Workload workload{{"total_ns"}, {{"scenario", std::string(scenario_names[raw(scenario)])}}};
  if (scenario == Scenario::editor) {
    workload.draw = [&](Random& random) { return draw_edits(job, oracle, draws, random); };
    workload.perform = edit;
    return workload;
  }
  workload.draw = [&, whole](Random& random) {
    if (!whole) return draw_compile(job, oracle, draws.slice(random, items_in_a_turn), random);
    std::vector<uint32_t> files(job.files.size());
    std::iota(files.begin(), files.end(), 0);
    return draw_compile(job, oracle, std::move(files), random);
  };
  workload.perform = [scenario](Stage& stage, const Batch& batch, uint32_t /*count*/) {
    return compile(stage, batch, scenario == Scenario::sourcemap);
  };
  return workload;
}

}  // namespace locbench
