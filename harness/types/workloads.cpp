#include "harness/types/workloads.hpp"

#include "harness/meters/allocator.hpp"

namespace locbench {
namespace {

constexpr uint32_t types_in_a_turn = 4096;
constexpr uint32_t pairs_in_a_turn = 8192;

Keeper* keeper_of(Contender& contender) { return dynamic_cast<Keeper*>(&contender); }

Batch nothing(Random& /*random*/) { return {}; }

uint64_t fold_trees(std::span<const PlainTree::Type> trees) {
  const PlainTree plain;
  PlainTree::Walker walker(plain);
  uint64_t sum = 0;
  for (const PlainTree::Type& tree : trees) {
    walker.walk(tree, [&](const TypeRecord& record) { sum += fold(record); });
  }
  return sum;
}

/// Of some types that are spread over all modules.
uint64_t fold_sample(const Keeper* keeper, const TypeOracle& oracle) {
  Random random(1);
  const Queries sample = oracle.types(random, 256);
  if (keeper == nullptr) return oracle.fold_types(sample);
  std::vector<PlainTree::Type> trees;
  keeper->decompact(sample, trees);
  return fold_trees(trees);
}

/// `fill` fills a new keeper, on the clock.
Outcome filling(Stage& stage, const TypeOracle& oracle, const auto& fill) {
  auto contender = stage.make(stage.job);
  Keeper* keeper = keeper_of(*contender);
  Outcome outcome;
  if (keeper != nullptr) outcome.costs[0] = per(stage.time([&] { fill(*keeper); }), oracle.nodes);
  outcome.built = fold_sample(keeper, oracle);
  contender.reset();
  finish_freeing();
  return outcome;
}

Workload compacting(const TypeOracle& oracle) {
  return {.metrics = {"compact_ns"},
          .draw = nothing,
          .perform =
              [&oracle](Stage& stage, const Batch& /*batch*/, uint32_t /*count*/) {
                return filling(stage, oracle,
                               [&](Keeper& keeper) { keeper.build_whole(stage.job); });
              },
          .warm_ups = 0};
}

Workload loading(const TypeOracle& oracle) {
  // Each worker has its own copy, and fills it in its first turn.
  const auto files = std::make_shared<std::vector<std::string>>();
  return {.metrics = {"load_ns"},
          .draw = nothing,
          .perform =
              [&oracle, files](Stage& stage, const Batch& /*batch*/, uint32_t /*count*/) {
                const Keeper* resident = keeper_of(stage.resident());
                if (resident != nullptr && files->empty()) *files = resident->files();
                return filling(stage, oracle, [&](Keeper& keeper) { keeper.load(*files, {}); });
              },
          .warm_ups = 0};
}

Workload decompacting(const TypeOracle& oracle) {
  const auto perform = [&oracle](Stage& stage, const Batch& batch, uint32_t count) {
    const auto types = std::span(batch.queries).first(count);
    const Keeper* keeper = keeper_of(stage.resident());
    if (keeper == nullptr) return Outcome{.answers = oracle.fold_types(types)};
    uint64_t nodes = 0;
    for (const Query& type : types) nodes += oracle.records(type).size();
    std::vector<PlainTree::Type> trees;
    trees.reserve(count);
    const double cost = stage.time([&] { keeper->decompact(types, trees); });
    return Outcome{.answers = fold_trees(trees), .costs = {per(cost, nodes)}};
  };
  return {.metrics = {"decompact_ns"},
          .count = types_in_a_turn,
          .draw = [&oracle](
                      Random& random) { return Batch{{}, oracle.types(random, types_in_a_turn)}; },
          .perform = perform,
          .warm_ups = 4};
}

Workload comparing(const TypeOracle& oracle, bool across) {
  const auto perform = [&oracle](Stage& stage, const Batch& batch, uint32_t count) {
    const auto pairs = std::span(batch.queries).first(2 * size_t{count});
    const Keeper* keeper = keeper_of(stage.resident());
    if (keeper == nullptr) return Outcome{.answers = oracle.compare(pairs)};
    Outcome outcome;
    outcome.costs[0] = per(stage.time([&] { outcome.answers = keeper->compare(pairs); }), count);
    return outcome;
  };
  return {.metrics = {across ? "equal_across_ns" : "equal_ns"},
          .count = pairs_in_a_turn,
          .draw =
              [&oracle, across](Random& random) {
                return Batch{{}, oracle.pairs(random, pairs_in_a_turn, across)};
              },
          .perform = perform,
          .warm_ups = 4};
}

/// On a keeper of its own, so that no other workload meets what an edit leaves.
Workload editing(const TypeOracle& oracle) {
  const auto perform = [&oracle](Stage& stage, const Batch& /*batch*/, uint32_t /*count*/) {
    auto contender = stage.make(stage.job);
    Keeper* keeper = keeper_of(*contender);
    if (keeper == nullptr) return Outcome{.built = oracle.edited_records.size()};
    keeper->build_whole(stage.job);
    const auto edit = [&](const PlainTree::Module& types) {
      return stage.time([&] { keeper->replace(oracle.edited_module, types); });
    };
    Outcome outcome{
        .costs = {edit(oracle.edited_types), edit(oracle.work.modules[oracle.edited_module])}};
    outcome.built = keeper->records(oracle.edited_module).size();
    contender.reset();
    finish_freeing();
    return outcome;
  };
  return {.metrics = {"first_edit_ns", "next_edit_ns"},
          .draw = nothing,
          .perform = perform,
          .warm_ups = 0};
}

}  // namespace

std::vector<Workload> type_workloads(const TypeOracle& oracle) {
  std::vector workloads{compacting(oracle), decompacting(oracle), comparing(oracle, false),
                        loading(oracle), editing(oracle)};
  if (oracle.work.modules.size() > 1) workloads.push_back(comparing(oracle, true));
  return workloads;
}

}  // namespace locbench
