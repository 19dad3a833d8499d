#include "harness/studies/types/oracle.hpp"

namespace locbench {
namespace {

constexpr uint32_t types_in_a_sample = 4096;
constexpr uint32_t pairs_in_a_sample = 8192;

uint64_t fold_trees(std::span<const PlainTree::Type> trees) {
  const PlainTree plain;
  PlainTree::Walker walker(plain);
  uint64_t sum = 0;
  for (const PlainTree::Type& tree : trees) {
    walker.walk(tree, [&](const TypeRecord& record) { sum += fold(record); });
  }
  return sum;
}

/// A benchmark in which `fill` fills a new instance, on the clock. `prepare` comes first, off it.
Benchmark filling(std::string_view metric, const TypeOracle& oracle, const auto& prepare,
                  const auto& fill) {
  // Some types that are spread over all modules stand for the whole.
  Random random(1);
  const Queries some = oracle.types(random, 256);
  const auto run = [&oracle, some, prepare, fill](Runner& runner, const Batch& /*batch*/,
                                                  uint32_t /*count*/) {
    prepare(runner);
    auto instance = runner.subject.make<TypeInstance>({});
    Sample sample{.costs = {per(runner.time([&] { fill(*instance); }), oracle.nodes)}};
    {
      std::vector<PlainTree::Type> trees;
      instance->decompact(some, trees);
      sample.sums.built = fold_trees(trees);
    }
    instance.reset();
    runner.finish_freeing();
    return sample;
  };
  return {.metrics = {metric},
          .run = run,
          .expected = [built = oracle.fold_types(some)](
                          const Batch& /*batch*/, uint32_t /*count*/) { return Checksums{built}; },
          .warm_ups = 0};
}

Benchmark compacting(const TypeOracle& oracle) {
  return filling(
      "compact_ns", oracle, [](Runner& /*runner*/) {},
      [&oracle](TypeInstance& instance) { instance.build(oracle.trees); });
}

Benchmark loading(const TypeOracle& oracle) {
  // Each worker has its own copy, and fills it for its first sample.
  const auto files = std::make_shared<std::vector<std::string>>();
  return filling(
      "load_ns", oracle,
      [files](Runner& runner) {
        if (files->empty()) *files = runner.resident<TypeInstance>().files();
      },
      [files](TypeInstance& instance) { instance.load(*files, {}); });
}

Benchmark decompacting(const TypeOracle& oracle) {
  const auto run = [&oracle](Runner& runner, const Batch& batch, uint32_t count) {
    const auto types = first_of(batch.queries, count);
    const auto& instance = runner.resident<TypeInstance>();
    uint64_t nodes = 0;
    for (const Query& type : types) nodes += oracle.records(type).size();
    std::vector<PlainTree::Type> trees;
    trees.reserve(count);
    const double cost = runner.time([&] { instance.decompact(types, trees); });
    return Sample{{.answers = fold_trees(trees)}, {per(cost, nodes)}};
  };
  return {
      .metrics = {"decompact_ns"},
      .count = types_in_a_sample,
      .make_batch =
          [&oracle](Random& random) { return Batch{{}, oracle.types(random, types_in_a_sample)}; },
      .run = run,
      .expected =
          [&oracle](const Batch& batch, uint32_t count) {
            return Checksums{.answers = oracle.fold_types(first_of(batch.queries, count))};
          },
      .warm_ups = 4};
}

Benchmark comparing(const TypeOracle& oracle, bool across) {
  const auto run = [](Runner& runner, const Batch& batch, uint32_t count) {
    const auto pairs = first_of(batch.queries, 2 * count);
    const auto& instance = runner.resident<TypeInstance>();
    Sample sample;
    sample.costs[0] =
        per(runner.time([&] { sample.sums.answers = instance.compare(pairs); }), count);
    return sample;
  };
  return {.metrics = {across ? "equal_across_ns" : "equal_ns"},
          .count = pairs_in_a_sample,
          .make_batch =
              [&oracle, across](Random& random) {
                return Batch{{}, oracle.pairs(random, pairs_in_a_sample, across)};
              },
          .run = run,
          .expected =
              [&oracle](const Batch& batch, uint32_t count) {
                return Checksums{.answers = oracle.compare(first_of(batch.queries, 2 * count))};
              },
          .warm_ups = 4};
}

/// On an instance of its own, so that no other benchmark meets what an edit leaves.
Benchmark editing(const TypeOracle& oracle) {
  const auto run = [&oracle](Runner& runner, const Batch& /*batch*/, uint32_t /*count*/) {
    auto instance = runner.subject.make<TypeInstance>({});
    instance->build(oracle.trees);
    const auto edit = [&](const PlainTree::Module& types) {
      return runner.time([&] { instance->replace(oracle.edited_module, types); });
    };
    Sample sample{.costs = {edit(oracle.edited_types), edit(oracle.trees[oracle.edited_module])}};
    sample.sums.built = instance->records(oracle.edited_module).size();
    instance.reset();
    runner.finish_freeing();
    return sample;
  };
  return {
      .metrics = {"first_edit_ns", "next_edit_ns"},
      .run = run,
      .expected = [&oracle](const Batch& /*batch*/,
                            uint32_t /*count*/) { return Checksums{oracle.edited_records.size()}; },
      .warm_ups = 0};
}

}  // namespace

std::vector<Benchmark> type_benchmarks(const TypeOracle& oracle) {
  std::vector benchmarks{compacting(oracle), decompacting(oracle), comparing(oracle, false),
                         loading(oracle), editing(oracle)};
  if (oracle.trees.size() > 1) benchmarks.push_back(comparing(oracle, true));
  return benchmarks;
}

}  // namespace locbench
