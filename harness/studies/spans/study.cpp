// The `spans` study: how a token or a node remembers where it is.
#include "harness/advice/cases.hpp"
#include "harness/advice/choice.hpp"
#include "harness/measure/engine/engine.hpp"
#include "harness/measure/locations/benchmarks.hpp"
#include "harness/measure/locations/checked_build.hpp"
#include "harness/studies/spans/parts.hpp"

namespace locbench {
namespace {

/// Half of what a line index gets, since a layout takes longer for each.
constexpr uint32_t span_queries = some_queries / 2;

/// For the extra rounds. The advice for the presets is on the first corpus.
constexpr std::chrono::seconds time_for_the_advice{15};
constexpr std::chrono::seconds time_for_other_corpora{2};

class SpansSuite final : public Suite {
 public:
  SpansSuite(StudyRun& run, std::vector<Scenario> scenarios)
      : run_(run),
        scenarios_(std::move(scenarios)),
        oracle_(run.corpus, run.job.settings.encoding),
        sampler_(run.timed_job, oracle_) {
    builds = {{{}, layout_builder(run.job)}};
    resident = [this](const Subject& subject) {
      return ready_for_queries(subject, run_.timed_job);
    };
    benchmarks = {build_benchmark(sampler_)};
    add_queries();
    for (const Scenario scenario : scenarios_) {
      benchmarks.push_back(scenario_benchmark(scenario, sampler_, oracle_, false));
      benchmarks.back().undecided = std::bind_front(&SpansSuite::undecided, this);
      benchmarks.back().time_to_decide = run.plan.corpus_place == 0 || run.plan.compiler
                                             ? time_for_the_advice
                                             : time_for_other_corpora;
    }
  }

  void check_and_measure_heap() override {
    std::vector<BytesPer> quotients{{"bytes_per_item", run_.corpus.tokens + run_.corpus.nodes}};
    if (!run_.job.settings.keeps_tokens)
      quotients.emplace_back("bytes_per_kept_node", run_.corpus.nodes);
    const std::vector<MeasuredSubject> measured = check_and_measure(
        run_, builds[0], quotients,
        [&](const Subject& subject, const Instance& instance, Checker& checker) {
          oracle_.check(static_cast<const SpanInstance&>(instance), offsets_of(subject), checker);
        });
    if (!run_.plan.meters.heap) return;
    add_pricing_rows(run_, oracle_, measured);
    const SpanSampler whole(run_.job, oracle_);
    for (const Scenario scenario : scenarios_) {
      run_.announce("measuring the scenarios' peak heap", 0.3);
      measure_peak(scenario_benchmark(scenario, whole, oracle_, true));
    }
  }

 private:
  /// With the line tables for recovering offsets built too, so that no timed query pays for one.
  std::unique_ptr<Instance> ready_for_queries(const Subject& subject, const Job& job) const {
    auto instance = layout_builder(job)(subject);
    if (!instance || subject.is_baseline || (run_.corpus.tape && subject.about.needs.lexer)) {
      return instance;
    }
    auto& layout = static_cast<SpanInstance&>(*instance);
    for (uint32_t file = 0; file < job.files.size(); ++file) {
      const SourceFile& source = *job.files[file];
      const Query root{file,
                       static_cast<uint32_t>(source.nodes.size() - 1),
                       {},
                       oracle_.text_facts(source).packed(),
                       true};
      layout.run(SpanQuery::offsets, {&root, 1}, 1);
    }
    return instance;
  }

  /// The layouts whose times leave the advice open, for the run's compiler or else each preset.
  Names undecided(std::vector<Row> rows) const {
    const Corpus& corpus = run_.corpus;
    const std::array results{Results{{{"keep", run_.job.settings.keeps_tokens ? "" : "nodes"}},
                                     {counts_of(corpus)},
                                     subject_facts(run_.plan),
                                     std::move(rows)}};
    Names open;
    for (const View& view : views_of(results, {})) {
      for (const Case& asked : cases_of(view, {run_.plan.compiler})) {
        const Choice choice(asked);
        for (const Candidate* one : choice.undecided) {
          if (one->time)
            open.insert(open.end(), {std::string(one->name()), asked.compiler.present});
        }
      }
    }
    return open;
  }

  void add_queries() {
    using enum SpanQuery;
    const auto from = [this](auto kind) { return std::bind_front(kind, &sampler_); };
    const auto add = [this](const QueryLoop<SpanQuery>& loop) {
      benchmarks.push_back(query_benchmark<SpanInstance>(loop, oracle_, run_.timed_job));
    };
    const std::vector cursor_steps{resolve, contains};
    add({"convert_ordered_ns", ordered, some_queries, from(&SpanSampler::runs)});
    add({"convert_random_ns", random, span_queries, from(&SpanSampler::items)});
    add({"convert_chained_ns", chained, few_queries, from(&SpanSampler::items)});
    add({"offsets_ns", offsets, span_queries, [this](Random& source, uint32_t count) {
           return oracle_.for_offsets(run_.timed_job, sampler_.items(source, count));
         }});
    add({"resolve_ns", resolve, span_queries, from(&SpanSampler::items), scattered_warm_up,
         cursor_steps});
    add({"contains_ns", contains, span_queries, from(&SpanSampler::containments), scattered_warm_up,
         cursor_steps});
    // A hover passes many nodes, so fewer make a sample and a warm-up.
    add({"hover_ns", hover, 128, from(&SpanSampler::hovers), 2048});
  }

  void measure_peak(const Benchmark& scenario) {
    Random random(run_.plan.seed);
    const Batch batch = scenario.make_batch(random);
    std::vector<SubjectState*> taking_part;
    for (SubjectState& state : run_.subjects) {
      if (state.subject->peer != nullptr) continue;
      const bool too_large = can_release_items(*state.subject) && run_.is_too_large(*state.subject);
      if (const Verdict verdict = too_large ? too_large_a_build() : scenario.verdict_for(state);
          !verdict.has_figures()) {
        run_.add(state, "peak_bytes", {}, scenario.variant).verdict = verdict;
      } else {
        taking_part.push_back(&state);
      }
    }
    const Builder whole = [this](const Subject& subject) {
      return ready_for_queries(subject, run_.job);
    };
    const std::vector<int64_t> peaks = each_under_heap_meter(
        run_, taking_part, [&](const SubjectState& state, const HeapMeter& meter) {
          Runner runner(*state.subject, whole);
          scenario.run(runner, batch, 0);
          return meter.figures().peak_bytes;
        });
    require_baseline(run_, run_.subjects[0]);
    for (size_t i = 0; i < peaks.size(); ++i) {
      run_.add(*taking_part[i], "peak_bytes", peaks[i] - peaks[0], scenario.variant);
    }
  }

  StudyRun& run_;
  std::vector<Scenario> scenarios_;
  SpanOracle oracle_;
  SpanSampler sampler_;
};

}  // namespace

Study make_spans_study() {
  const auto words = std::make_shared<Names>();
  const auto scenarios = [words](const std::optional<CompilerDescription>& compiler) {
    Names wanted = *words;
    if (compiler) wanted.emplace_back(scenario_names[raw(compiler->workload)]);
    return choose_many<Scenario>("scenario", wanted, scenario_names);
  };
  return {
      .name = spans_study,
      .suite =
          [scenarios](StudyRun& run) {
            return std::make_unique<SpansSuite>(run, scenarios(run.plan.compiler));
          },
      .baseline = &baseline_layout(),
      .counts_above_baseline = true,
      .builds_whole_corpus = true,
      .options = {{"--scenarios", Option::List{words.get()}, "compile, sourcemap, editor, or all"}},
      .read_options = [scenarios](size_t /*corpora*/, Context& /*context*/) { scenarios({}); }};
}

}  // namespace locbench
