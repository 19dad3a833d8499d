#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <sched.h>

#include "harness/measure/engine/passes.hpp"
#include "harness/measure/engine/worker.hpp"

namespace locbench {
namespace {

constexpr uint32_t most_rounds = 40;
constexpr uint32_t most_rounds_to_decide = 640;
/// Past the least number, rounds go on while a benchmark has taken less than this for each subject.
constexpr std::chrono::duration<double> time_budget{0.07};
/// A subject whose sample would take longer answers fewer queries: as many as take the second time.
constexpr double longest_sample_seconds = 0.03;
constexpr double slow_sample_seconds = 0.008;

using Workers = std::array<std::unique_ptr<Worker>, 2>;

/// One subject in one benchmark.
struct Series {
  SubjectState* state;
  Workers* workers;
  Verdict verdict;
  uint32_t count = 0;
  /// For each of the benchmark's metrics.
  std::array<WorkerSamples, 4> samples;
  std::array<Checksums, 2> latest;
  /// It takes no more extra rounds. Those that it took are the first of every other subject's.
  bool settled = false;

  bool running() const { return state->running() && verdict.has_figures(); }
};

bool measures(const Subject& subject, std::string_view metric) {
  return subject.peer == nullptr || std::ranges::count(subject.peer->metrics, metric) > 0;
}

class BenchmarkRounds {
 public:
  BenchmarkRounds(StudyRun& run, std::vector<Workers>& workers, const Benchmark& benchmark,
                  size_t index)
      : run_(run),
        benchmark_(benchmark),
        index_(index),
        random_(batch_random(run.plan.seed, index)) {
    for (size_t i = 0; i < workers.size(); ++i) {
      SubjectState& state = run.subjects[i];
      if (!measures(*state.subject, benchmark.metrics[0])) continue;
      series_.push_back({&state, &workers[i], benchmark.verdict_for(state)});
    }
  }

  bool over() const {
    if (run_.plan.rounds > 0) return rounds_ == run_.plan.rounds;
    const bool late = spent_ > time_budget * series_.size();
    return rounds_ == most_rounds ||
           (late && rounds_ >= benchmark_.least_rounds && rounds_ % 2 == 0);
  }

  void advance() {
    if (rounds_ == 0) {
      const Batch first = benchmark_.make_batch(random_);
      for (Series& series : series_) {
        fit_count(series, first);
        for (size_t worker = 0; worker < 2 && benchmark_.warm_ups == 0 && series.running();
             ++worker) {
          take_sample(series, worker, first);
        }
      }
    }
    const auto start = std::chrono::steady_clock::now();
    sample_all(benchmark_.make_batch(random_), rounds_++);
    spent_ += std::chrono::steady_clock::now() - start;
  }

  /// Gives extra rounds to the undecided subjects. It looks at their intervals only
  /// when the rounds have doubled, since each look is one more chance of a false result.
  void decide() {
    if (!benchmark_.undecided || run_.plan.rounds > 0) return;
    const auto deadline = std::chrono::steady_clock::now() + benchmark_.time_to_decide;
    const auto has_time = [&] { return std::chrono::steady_clock::now() < deadline; };
    size_t done = rounds_;
    while (2 * done <= most_rounds_to_decide && has_time() && settle()) {
      run_.announce("timing the layouts that decide the advice", 1);
      for (const size_t goal = 2 * done; done < goal && (has_time() || done % 2 == 1); ++done) {
        sample_all(benchmark_.make_batch(random_), done);
      }
    }
  }

  void add_rows() {
    for (size_t metric = 0; metric < benchmark_.metrics.size(); ++metric) add_rows(metric);
  }

 private:
  TimedSample take_sample(Series& series, size_t worker, const Batch& batch) const {
    auto reply = (*series.workers)[worker]->take_sample(index_, batch, series.count);
    series.state->verdict = std::move(reply.verdict);
    return reply.payload;
  }

  /// Starts from one query, so that the slowest subject is never given many.
  void fit_count(Series& series, const Batch& batch) const {
    constexpr uint32_t step = 8;
    if (benchmark_.count == 0) return;
    for (series.count = 1; series.running() && series.count < benchmark_.count;) {
      const double seconds = take_sample(series, 0, batch).seconds;
      const double fitting = series.count * longest_sample_seconds / std::max(seconds, 1e-6);
      const uint32_t next = std::min(series.count * step, benchmark_.count);
      if (fitting < next) {
        series.count = std::max(
            1U, static_cast<uint32_t>(fitting * slow_sample_seconds / longest_sample_seconds));
        series.verdict = {
            Status::sampled,
            fmt::format("slow on this corpus: timed on {} of the {} queries of a round",
                        series.count, benchmark_.count)};
        return;
      }
      series.count = next;
    }
  }

  /// Marks the subjects that need no more rounds. Whether any two are left.
  bool settle() {
    const size_t before = run_.rows.size();
    add_rows();
    const std::vector<std::string> open = benchmark_.undecided(run_.judged_rows());
    run_.rows.resize(before);
    for (Series& series : series_)
      series.settled |= std::ranges::count(open, series.state->subject->about.name) == 0;
    return std::ranges::count(series_, false, &Series::settled) > 1;
  }

  void sample_all(const Batch& batch, size_t number) {
    for (const size_t place : worker_order(2 * series_.size(), number)) {
      Series& series = series_[place % series_.size()];
      const size_t worker = place / series_.size();
      if (!series.running() || series.settled) continue;
      const Sample sample = take_sample(series, worker, batch).sample;
      series.latest[worker] = sample.sums;
      for (size_t metric = 0; metric < benchmark_.metrics.size(); ++metric) {
        series.samples[metric][worker].push_back(sample.costs[metric]);
      }
    }
    std::map<uint32_t, Checksums> expected;
    for (Series& series : series_) {
      if (!series.running() || series.settled) continue;
      if (!expected.contains(series.count)) {
        expected[series.count] = benchmark_.expected(batch, series.count);
      }
      compare_checksums(series, expected[series.count]);
    }
  }

  /// What the oracle can't predict must at least be the same in both workers.
  void compare_checksums(Series& series, Checksums expected) const {
    const Subject& subject = *series.state->subject;
    if (subject.peer != nullptr) expected.built = series.latest[0].built;
    if (!subject.is_exact()) expected.answers = series.latest[0].answers;
    for (const Checksums& given : series.latest) {
      if (given == expected) continue;
      series.state->verdict = {
          Status::wrong,
          fmt::format("the checksum of {} is {:x}, expected {:x}", benchmark_.metrics[0],
                      given.built + given.answers, expected.built + expected.answers)};
    }
  }

  void add_rows(size_t metric) {
    const std::string_view name = benchmark_.metrics[metric];
    const size_t first = run_.rows.size();
    for (const Series& series : series_) {
      if (!measures(*series.state->subject, name)) continue;
      Row& row = run_.add(*series.state, name, {}, benchmark_.variant);
      row.verdict = series.verdict.status == Status::ok ? run_.timing : series.verdict;
      if (series.running()) row.set_times(series.samples[metric], rounds_);
    }
    compare_times(std::span(run_.rows).subspan(first));
  }

  StudyRun& run_;
  const Benchmark& benchmark_;
  size_t index_;
  Random random_;
  std::vector<Series> series_;
  uint32_t rounds_ = 0;
  std::chrono::duration<double> spent_{};
};

/// Runs one round of each benchmark at a time. A shared machine's speed changes for seconds at a
/// time, and a benchmark that ran all its rounds within one such period would show that speed with
/// a narrow interval.
void interleave(const StudyRun& run, std::span<BenchmarkRounds> all, double from, double share) {
  const uint32_t rounds = run.plan.rounds > 0 ? run.plan.rounds : most_rounds;
  for (uint32_t round = 0; round < rounds; ++round) {
    run.announce("timing", from + share * round / rounds);
    for (BenchmarkRounds& one : all) {
      if (!one.over()) one.advance();
    }
  }
}

}  // namespace

std::vector<size_t> worker_order(size_t workers, size_t round) {
  std::vector<size_t> order(workers);
  for (size_t i = 0; i < workers; ++i) order[i] = (i + round / 2) % workers;
  if (round % 2 == 1) std::ranges::reverse(order);
  return order;
}

void time_benchmarks(StudyRun& run, const Suite& suite) {
  run.announce("timing", 0.4);
  Random random(run.plan.seed * 1000);
  WarmUps warm_ups;
  for (const Benchmark& benchmark : suite.benchmarks) {
    std::vector<Batch>& batches = warm_ups.emplace_back();
    while (batches.size() < benchmark.warm_ups) batches.push_back(benchmark.make_batch(random));
  }
  const int cpu = sched_getcpu();
  std::vector<Workers> workers(run.subjects.size());
  for (size_t i = 0; i < workers.size(); ++i) {
    SubjectState& state = run.subjects[i];
    if (!state.running()) continue;
    for (auto& worker : workers[i]) {
      worker = std::make_unique<Worker>(suite, *state.subject, warm_ups, cpu, run.plan.time_limit);
    }
    for (auto& worker : workers[i]) {
      if (state.running()) state.verdict = worker->ready();
    }
  }
  std::vector<BenchmarkRounds> all;
  all.reserve(suite.benchmarks.size());
  for (const Benchmark& benchmark : suite.benchmarks) {
    all.emplace_back(run, workers, benchmark, all.size());
  }
  const size_t single = std::ranges::count(suite.benchmarks, false, &Benchmark::is_scenario);
  const double share = 0.5 * per(single, all.size());
  interleave(run, std::span(all).first(single), 0.5, share);
  interleave(run, std::span(all).subspan(single), 0.5 + share, 0.5 - share);
  for (BenchmarkRounds& one : all) one.decide();
  for (BenchmarkRounds& one : all) one.add_rows();
}

}  // namespace locbench
