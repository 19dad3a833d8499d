#include "harness/measure/locations/benchmarks.hpp"

#include "harness/measure/oracles/item_ranges.hpp"
#include "harness/measure/subjects/built_layout.hpp"

namespace locbench {

Builder layout_builder(const Job& job) {
  return [job](const Subject& subject) {
    if (subject.peer != nullptr) return std::unique_ptr<LayoutInstance>();
    auto instance = subject.make<LayoutInstance>(job);
    instance->build_all(job);
    // Our lexer can't lex another parser's tokens again.
    if (job.parser != nullptr || !subject.about.needs.lexer) instance->build_all_lazy_tables(job);
    return instance;
  };
}

uint32_t warm_up_batches(uint32_t queries, uint32_t count, const Job& job) {
  constexpr uint64_t queries_per_item = 64;
  uint64_t items = 0;
  for (const SourceFile* file : job.files) items += file->tokens.size() + file->nodes.size();
  return std::max<uint64_t>(1, std::min<uint64_t>(queries, queries_per_item * items) / count);
}

Benchmark build_benchmark(const Sampler& sampler) {
  const auto run = [&sampler](Runner& runner, const Batch& batch, uint32_t /*count*/) {
    const Slice slice(sampler.job, batch.files);
    auto instance = runner.subject.make<StagedBuild>(slice.job);
    uint64_t built = 0;
    const double lex = runner.time([&] { built += instance->lex(); });
    const double parse = runner.time([&] { built += instance->parse(); });
    const double free = runner.time([&] {
      instance.reset();
      runner.finish_freeing();
    });
    const uint64_t items = slice.tokens + slice.nodes;
    return Sample{{built},
                  {per(lex, slice.tokens), per(parse, slice.nodes), per(lex + parse, items),
                   per(free, items)}};
  };
  return {
      .metrics = {"lex_ns", "parse_ns", "build_ns", "free_ns"},
      .make_batch =
          [&sampler](Random& random) { return Batch{sampler.files(random, items_in_a_sample)}; },
      .run = run,
      .expected =
          [&sampler](const Batch& batch, uint32_t /*count*/) {
            return Checksums{build_checksum(Slice(sampler.job, batch.files).job)};
          }};
}

}  // namespace locbench
