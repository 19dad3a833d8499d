#include <future>

#include <fmt/format.h>

#include "harness/measure/engine/passes.hpp"
#include "harness/measure/engine/reexec.hpp"
#include "harness/measure/engine/reply.hpp"
#include "harness/measure/meters/callgrind.hpp"
#include "harness/results/metrics.hpp"

namespace locbench {
namespace {

/// A subject whose queries would take more answers fewer. It is about a second under callgrind.
constexpr double most_instructions = 1e8;

struct Count {
  Sample sample;
  uint32_t queries = 0;
  /// The oracle's, from the same process: a checksum holds the addresses of URIs.
  Checksums expected;
};

/// The batch that is counted, and one before it for what a subject sets up on first use.
using Batches = std::array<Batch, 2>;

/// Where a text starts within a page decides which paths `memchr` and its kin take. The old copy is
/// never freed, or its block would pass to this thread.
void move_texts_here(const Job& job) {
  for (const SourceFile* file : job.files) {
    PaddedText& text = const_cast<SourceFile*>(file)->text;
    const std::string_view old = text.view();
    new (&text) PaddedText(std::string(old));
  }
}

Count count_one(Runner& runner, const Benchmark& benchmark, const Batches& batches) {
  constexpr uint32_t step = 8;
  uint32_t queries = std::min(1U, benchmark.count);
  for (;;) {
    const double each = benchmark.run(runner, batches[1], queries).costs[0];
    const uint32_t next = std::min(queries * step, benchmark.count);
    if (next == queries || each * next > most_instructions) break;
    queries = next;
  }
  return {benchmark.run(runner, batches[0], queries), queries};
}

/// Runs in a thread of its own, which has a new stack and a new arena of glibc's heap. So no count
/// depends on the environment, the corpus's path or what reading it left in the heap.
std::vector<Count> count_all(const StudyRun& run, const SubjectState& state, const Suite& suite,
                             std::span<const Batches> batches, int dumps) {
  keep_heap_warm();
  move_texts_here(run.job);
  Runner runner(*state.subject, suite.resident, [dumps](const auto& loop) {
    return static_cast<double>(instructions_of(loop, dumps));
  });
  runner.build_resident();
  start_counting();
  std::vector<Count> counts(batches.size());
  for (size_t i = 0; i < counts.size(); ++i) {
    if (suite.counted[i].verdict_for(state).has_figures()) {
      counts[i] = count_one(runner, suite.counted[i], batches[i]);
    }
  }
  return counts;
}

Verdict verdict_on(const Count& count, const Subject& subject, const Benchmark& benchmark) {
  const Checksums& given = count.sample.sums;
  if (given.built != count.expected.built ||
      (subject.is_exact() && given.answers != count.expected.answers)) {
    return {Status::wrong, fmt::format("under callgrind, the checksum of {} is not the oracle's",
                                       benchmark.metrics[0])};
  }
  if (count.queries == benchmark.count) return {};
  return {Status::sampled, fmt::format("slow on this corpus: counted on {} of {} queries",
                                       count.queries, benchmark.count)};
}

void add_rows(StudyRun& run, const SubjectState& state, const Benchmark& benchmark,
              const Verdict& verdict, const Sample& sample) {
  for (size_t i = 0; i < benchmark.metrics.size(); ++i) {
    Row& row = run.add(state, instructions_metric(benchmark.metrics[i]), {}, benchmark.variant);
    row.verdict = verdict;
    if (verdict.has_figures()) row.figure = exactly(sample.costs[i]);
  }
}

}  // namespace

void count_instructions(StudyRun& run, const Suite& suite) try {
  run.announce("starting callgrind", 0.35);
  const MemoryFile dumps;
  const size_t study = std::ranges::find(run.plan.studies, &run.study) - run.plan.studies.begin();
  const auto counter = start_reexec({Reexec::Kind::instructions, study, dumps.descriptor()},
                                    run.plan, run.corpus, under_callgrind(dumps));
  for (size_t place = 0; place < run.subjects.size(); ++place) {
    const SubjectState& state = run.subjects[place];
    if (state.subject->peer != nullptr) continue;
    run.announce(fmt::format("counting instructions, {}", state.subject->about.name), 0.35);
    // Twice the limit: once that has passed, the process under callgrind answers for its child.
    const auto reply = state.running() ? request<std::vector<Count>>(
                                             *counter, 2 * run.plan.time_limit, place, state.slow)
                                       : Reply<std::vector<Count>>{state.verdict};
    for (size_t i = 0; i < suite.counted.size(); ++i) {
      Verdict verdict = suite.counted[i].verdict_for(state);
      if (verdict.has_figures()) verdict = reply.verdict;
      const Count count = verdict.has_figures() ? reply.payload.at(i) : Count{};
      if (verdict.has_figures()) verdict = verdict_on(count, *state.subject, suite.counted[i]);
      add_rows(run, state, suite.counted[i], verdict, count.sample);
    }
  }
} catch (const ChildLost& lost) {
  throw std::runtime_error(fmt::format("the process under callgrind {}", lost.what()));
}

void serve_counts(const Channel& parent, const StudyRun& run, const Suite& suite, int dumps) {
  std::vector<Batches> batches;
  for (const Benchmark& benchmark : suite.counted) {
    Random random = batch_random(run.plan.seed, batches.size());
    batches.push_back({benchmark.make_batch(random), benchmark.make_batch(random)});
  }
  for (;;) {
    SubjectState state = run.subjects.at(parent.receive<size_t>());
    parent.receive(state.slow);
    Reply<std::vector<Count>> reply;
    reply.payload = in_child(run, state, [&] {
      return std::async(std::launch::async,
                        [&] { return count_all(run, state, suite, batches, dumps); })
          .get();
    });
    reply.verdict = state.verdict;
    for (size_t i = 0; i < reply.payload.size(); ++i) {
      Count& count = reply.payload[i];
      count.expected = suite.counted[i].expected(batches[i][0], count.queries);
    }
    parent.send(reply);
  }
}

}  // namespace locbench
