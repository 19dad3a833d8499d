// The `indexes` study: how an offset turns into a line and a column, and back.
#include <deque>
#include <map>

#include "harness/measure/engine/memory_plan.hpp"
#include "harness/measure/locations/benchmarks.hpp"
#include "harness/measure/locations/checked_build.hpp"
#include "harness/studies/indexes/oracle.hpp"

namespace locbench {
namespace {

constexpr uint64_t items_indexed = 250000;
constexpr std::array past_the_end{Query{.position = {Line{UINT32_MAX}, Column{0}}}};

struct SizeClass {
  uint64_t from;
  std::string_view name;
};

constexpr auto size_classes = std::to_array<SizeClass>({{0, "under 4 KiB"},
                                                        {4 << 10, "4 to 64 KiB"},
                                                        {64 << 10, "64 KiB to 1 MiB"},
                                                        {1 << 20, "over 1 MiB"}});

/// The places of the files that have tokens, under their class's variant. Files are told apart only
/// in a plain study run, and only where sizes differ.
std::vector<std::pair<Variant, std::vector<uint32_t>>> files_by_size(const StudyRun& run) {
  std::map<size_t, std::vector<uint32_t>> classes;
  for (uint32_t place = 0; place < run.job.files.size(); ++place) {
    const SourceFile& file = *run.job.files[place];
    const auto after =
        std::ranges::upper_bound(size_classes, file.text.view().size(), {}, &SizeClass::from);
    if (!file.tokens.empty()) classes[after - size_classes.begin() - 1].push_back(place);
  }
  std::vector<std::pair<Variant, std::vector<uint32_t>>> variants;
  if (classes.size() == 1 || !run.plain()) return variants;
  variants.reserve(classes.size());
  for (auto& [size, places] : classes) {
    variants.emplace_back(Variant{{"file_size", std::string(size_classes[size].name)}},
                          std::move(places));
  }
  return variants;
}

Builder index_builder(const Job& job) {
  return [job](const Subject& subject) {
    auto indexes = subject.make<TimedIndexes>(job);
    indexes->build();
    return indexes;
  };
}

class IndexesSuite final : public Suite {
 public:
  explicit IndexesSuite(StudyRun& run) : run_(run), oracle_(run.corpus, run.job.settings.encoding) {
    resident = index_builder(run.job);
    builds = {{{}, resident, index_builder({{}, run.job.settings})}};
    add_benchmarks(samplers_.emplace_back(run.job), {});
    for (const auto& [variant, places] : files_by_size(run)) {
      add_benchmarks(samplers_.emplace_back(run.job, places), variant);
    }
    add_edits();
  }

  void check_and_measure_heap() override {
    check_and_measure(run_, builds[0], {{"bytes_per_source_byte", run_.corpus.bytes}},
                      [&](const Subject& /*subject*/, const Instance& indexes, Checker& checker) {
                        oracle_.check(static_cast<const IndexInstance&>(indexes), checker);
                      });
    if (!run_.plan.meters.heap) return;
    for (const auto& [variant, places] : files_by_size(run_)) measure_files(places, variant);
  }

 private:
  /// The offsets and positions at which tokens start, in runs of at most `run` consecutive tokens.
  Queries offset_queries(const Sampler& sampler, uint32_t run, Random& random,
                         uint32_t count) const {
    Queries queries;
    while (queries.size() < count) {
      const Query first = sampler.item(random, false);
      const SourceFile& file = sampler.file_of(first);
      const uint32_t end = first.item + std::min(run, sampler.items_like(first) - first.item);
      for (uint32_t token = first.item; token < end; ++token) {
        Query& query = queries.emplace_back(Query{first.file, raw(file.tokens[token].span.start)});
        query.position = oracle_.answer(IndexQuery::position, file, query).location.range.start;
      }
    }
    return queries;
  }

  void add_benchmarks(const Sampler& sampler, const Variant& variant) {
    const auto build = [&sampler](Runner& runner, const Batch& batch, uint32_t /*count*/) {
      const Slice slice(sampler.job, batch.files);
      const auto indexes = runner.subject.make<TimedIndexes>(slice.job);
      return Sample{.costs = {per(runner.time([&] { indexes->build_tables(); }), slice.bytes)}};
    };
    benchmarks.push_back(
        {.metrics = {"build_ns"},
         .variant = variant,
         .make_batch =
             [&sampler](Random& random) { return Batch{sampler.files(random, items_indexed)}; },
         .run = build,
         .expected = [](const Batch& /*batch*/, uint32_t /*count*/) { return Checksums{}; }});

    using enum IndexQuery;
    const auto in_runs = [&](uint32_t run) {
      return std::bind_front(&IndexesSuite::offset_queries, this, std::cref(sampler), run);
    };
    const auto add = [&](const QueryLoop<IndexQuery>& loop) {
      benchmarks.push_back(query_benchmark<TimedIndexes>(loop, oracle_, run_.job));
      benchmarks.back().variant = variant;
    };
    add({"convert_ordered_ns", position, some_queries, in_runs(few_queries), some_queries});
    add({"convert_random_ns", position, some_queries, in_runs(1)});
    add({"convert_chained_ns", chained, few_queries, in_runs(1)});
    add({"resolve_ordered_ns", offset, some_queries, in_runs(few_queries), some_queries});
    add({"resolve_ns", offset, some_queries, in_runs(1)});
  }

  /// In an index of its own, since the resident ones must stay as they were built.
  void add_edits() {
    const auto make_batch = [this](Random& random) {
      Query caret = offset_queries(samplers_[0], 1, random, 1)[0];
      return Batch{{std::exchange(caret.file, 0)}, {caret}};
    };
    const auto run = [this](Runner& runner, const Batch& batch, uint32_t /*count*/) {
      constexpr int keystrokes = 16;
      const Slice slice(run_.job, batch.files);
      const auto index = runner.subject.make<IndexInstance>(slice.job);
      index->build();
      const double cost = runner.time([&] {
        for (int i = 0; i < keystrokes; i += 2) index->type_and_delete(batch.queries[0].position);
      });
      return Sample{{.answers = index->run(IndexQuery::offset, past_the_end, 1)},
                    {cost / keystrokes}};
    };
    const auto expected = [this](const Batch& batch, uint32_t /*count*/) {
      return Checksums{.answers = run_.job.files[batch.files[0]]->text.view().size()};
    };
    benchmarks.push_back(
        {.metrics = {"edit_ns"}, .make_batch = make_batch, .run = run, .expected = expected});
  }

  void measure_files(const std::vector<uint32_t>& places, const Variant& variant) {
    const Slice slice(run_.job, places);
    for (SubjectState& state : run_.subjects) {
      if (state.subject->peer != nullptr) continue;
      const HeapFigures empty = measure_build(run_, state, builds[0].empty).heap;
      const HeapFigures heap = measure_build(run_, state, index_builder(slice.job)).heap - empty;
      add_heap_rows(run_, state, heap, variant);
      run_.add(state, "bytes_per_source_byte", per(heap.bytes, slice.bytes), variant);
    }
  }

  StudyRun& run_;
  IndexOracle oracle_;
  std::deque<Sampler> samplers_;
};

std::vector<std::pair<Variant, HostSettings>> other_encodings(const RunPlan& plan) {
  std::vector<std::pair<Variant, HostSettings>> others;
  if (!plan.meters.heap && !plan.meters.time) return others;
  for (const Encoding encoding : {Encoding::utf8, Encoding::utf16, Encoding::utf32}) {
    if (encoding == plan.settings.encoding) continue;
    others.emplace_back(Variant{{"encoding", std::string(encoding_names[raw(encoding)])}},
                        plan.settings);
    others.back().second.encoding = encoding;
  }
  return others;
}

void check_room(const RunPlan& /*plan*/, const Corpus& corpus) {
  // The oracle takes 8 bytes for each byte of source, and the indexes together under 2.
  const uint64_t bytes = 10 * corpus.bytes;
  if (const uint64_t room = room_for(corpus).most; bytes > room) {
    throw too_little_room(corpus, "checking the line indexes", bytes, room, "name other --studies");
  }
}

}  // namespace

Study make_indexes_study() {
  const auto one_encoding = std::make_shared<bool>();
  return {.name = indexes_study,
          .suite = [](StudyRun& run) { return std::make_unique<IndexesSuite>(run); },
          .subjects_option = "--indexes",
          .options = {{"--one-encoding", one_encoding.get(),
                       "Measure line indexes in --encoding alone"}},
          .check_corpus = check_room,
          .other_settings =
              [one_encoding](const RunPlan& plan) {
                return *one_encoding ? decltype(other_encodings(plan))() : other_encodings(plan);
              }};
}

}  // namespace locbench
