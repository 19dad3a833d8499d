// The `children` study: how a node keeps the ranges of its named parts.
#include <map>

#include "harness/measure/locations/benchmarks.hpp"
#include "harness/measure/locations/checked_build.hpp"
#include "harness/studies/children/oracle.hpp"

namespace locbench {
namespace {

/// Named children, present or absent.
Queries child_queries(const Sampler& sampler, Random& random, uint32_t count) {
  constexpr int tries = 32;
  Queries queries(count);
  for (Query& query : queries) {
    // Where hardly any node has children, the lookup is one that finds nothing.
    for (int i = 0; i < tries; ++i) {
      query = sampler.item(random, true);
      const auto named = sampler.file_of(query).nodes[query.item].named;
      if (named.empty()) continue;
      query.argument = raw(named[random.below(named.size())].name);
      break;
    }
  }
  return queries;
}

/// Under the meter, in a process of its own: replays the job with every node synthetic that has
/// another number of named children.
int64_t bytes_with(const StudyRun& run, SubjectState& state, size_t children) {
  const Builder replay = layout_builder({run.job.files, run.job.settings});
  return under_heap_meter(run, state, [&](const HeapMeter& meter) {
    for (const SourceFile* file : run.job.files) {
      // Only this fork's copy of the corpus changes.
      for (NodeRecord& node : const_cast<SourceFile*>(file)->nodes) {
        node.synthetic = node.synthetic || node.named.size() != children;
      }
    }
    return read_build(run, *state.subject, replay, meter).first.heap.bytes;
  });
}

void measure_by_children(StudyRun& run) {
  std::map<size_t, int64_t> nodes_with;
  for (const SourceFile* file : run.job.files) {
    for (const NodeRecord& node : file->nodes)
      nodes_with[node.named.size()] += node.synthetic ? 0 : 1;
  }
  for (SubjectState& state : run.subjects) {
    if (state.subject->is_baseline) continue;
    // With every node synthetic, the handles and the records of files are left.
    const int64_t handles = bytes_with(run, state, SIZE_MAX);
    for (const auto& [children, nodes] : nodes_with) {
      const Variant variant{{"children", std::to_string(children)}};
      const double bytes = per(bytes_with(run, state, children) - handles, nodes);
      run.add(state, "nodes", nodes, variant);
      run.add(state, "record_bytes", bytes, variant);
    }
  }
}

class ChildrenSuite final : public Suite {
 public:
  explicit ChildrenSuite(StudyRun& run)
      : run_(run), oracle_(run.corpus, run.job.settings.encoding), sampler_(run.timed_job) {
    resident = layout_builder(run.timed_job);
    builds = {{{}, layout_builder(run.job)}};
    const QueryLoop<ChildQuery> lookup{"lookup_ns", ChildQuery::child, some_queries,
                                       std::bind_front(child_queries, std::cref(sampler_))};
    benchmarks = {build_benchmark(sampler_),
                  query_benchmark<ChildrenInstance>(lookup, oracle_, run.timed_job)};
  }

  void check_and_measure_heap() override {
    const Corpus& corpus = run_.corpus;
    check_and_measure(
        run_, builds[0],
        {{"bytes_per_item", corpus.tokens + corpus.nodes}, {"bytes_per_node", corpus.nodes}},
        [&](const Subject& /*subject*/, const Instance& layout, Checker& checker) {
          oracle_.check(static_cast<const ChildrenInstance&>(layout), checker);
        });
    if (run_.plan.meters.heap) measure_by_children(run_);
  }

 private:
  StudyRun& run_;
  ChildrenOracle oracle_;
  Sampler sampler_;
};

}  // namespace

Study make_children_study() {
  return {.name = children_study,
          .suite = [](StudyRun& run) { return std::make_unique<ChildrenSuite>(run); },
          .baseline = &baseline_layout(),
          .counts_above_baseline = true,
          .builds_whole_corpus = true};
}

}  // namespace locbench
