#include "harness/studies/rounds.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include <fmt/format.h>
#include <sched.h>

#include "harness/studies/worker.hpp"

namespace locbench {
namespace {

constexpr uint32_t most_rounds = 40;
/// Past the least number, rounds go on while a workload has taken less than this for each subject.
constexpr std::chrono::duration<double> patience{0.1};
/// A subject whose turn would take longer answers fewer queries.
constexpr double longest_turn_seconds = 0.03;

using Workers = std::array<std::unique_ptr<Worker>, 2>;

/// One subject in one workload.
struct Lane {
  Subject* subject;
  Workers* workers;
  Verdict verdict;
  uint32_t count = 0;
  /// For each of the workload's metrics.
  std::array<Twins, 4> samples;
  std::array<Outcome, 2> latest;

  bool running() const { return subject->running() && verdict.has_figures(); }
};

bool measures(const Entry& entry, std::string_view metric) {
  return entry.peer == nullptr || std::ranges::count(entry.peer->metrics, metric) > 0;
}

class Race {
 public:
  Race(Trial& trial, std::vector<Workers>& workers, Pacer& pacer, const Workload& workload,
       size_t index)
      : trial_(trial),
        pacer_(pacer),
        workload_(workload),
        index_(index),
        random_(workload_random(trial.plan.seed, index)),
        oracle_(trial.reference, trial.job) {
    for (size_t i = 0; i < workers.size(); ++i) {
      Subject& subject = trial.subjects[i];
      if (!measures(*subject.entry, workload.metrics[0])) continue;
      lanes_.emplace_back(&subject, &workers[i], subject.fitness_for(workload));
    }
  }

  bool over() const {
    if (trial_.plan.rounds > 0) return rounds_ == trial_.plan.rounds;
    const bool late = spent_ > patience * lanes_.size();
    return rounds_ == most_rounds ||
           (late && rounds_ >= workload_.least_rounds && rounds_ % 2 == 0);
  }

  void advance() {
    if (rounds_ == 0) {
      const Batch first = workload_.draw(random_);
      for (Lane& lane : lanes_) {
        fit_count(lane, first);
        for (size_t twin = 0; twin < 2 && workload_.warm_ups == 0 && lane.running(); ++twin) {
          take_turn(lane, twin, first);
        }
      }
    }
    const auto start = std::chrono::steady_clock::now();
    run_round(rounds_++);
    spent_ += std::chrono::steady_clock::now() - start;
  }

  void add_rows() {
    for (size_t metric = 0; metric < workload_.metrics.size(); ++metric) add_rows(metric);
  }

 private:
  Turn take_turn(Lane& lane, size_t twin, const Batch& batch) const {
    auto reply = (*lane.workers)[twin]->take_turn(index_, batch, lane.count);
    lane.subject->verdict = std::move(reply.verdict);
    return reply.payload;
  }

  /// Feels its way up from one query, so that the slowest subject is never given many.
  void fit_count(Lane& lane, const Batch& batch) const {
    constexpr uint32_t step = 8;
    if (workload_.count == 0) return;
    for (lane.count = 1; lane.running() && lane.count < workload_.count;) {
      const double seconds = take_turn(lane, 0, batch).seconds;
      const double fitting = lane.count * longest_turn_seconds / std::max(seconds, 1e-6);
      const uint32_t next = std::min(lane.count * step, workload_.count);
      if (fitting < next) {
        lane.count = std::max(1U, static_cast<uint32_t>(fitting));
        lane.verdict = {Status::sampled, fmt::format("slow on this corpus: timed on {} of the {} "
                                                     "queries of a round",
                                                     lane.count, workload_.count)};
        return;
      }
      lane.count = next;
    }
  }

  void take_pace() {
    const FrozenWorkload::Pace pace = pacer_.take_turn();
    for (Samples& twin : frozen_) twin.push_back(time_of(pace));
    for (size_t part = 0; part < pace.size(); ++part) parts_[part].push_back(pace[part]);
  }

  void run_round(size_t number) {
    const Batch batch = workload_.draw(random_);
    take_pace();
    for (const size_t place : turn_order(2 * lanes_.size(), number)) {
      Lane& lane = lanes_[place % lanes_.size()];
      const size_t twin = place / lanes_.size();
      if (!lane.running()) continue;
      lane.latest[twin] = take_turn(lane, twin, batch).outcome;
      for (size_t metric = 0; metric < workload_.metrics.size(); ++metric) {
        lane.samples[metric][twin].push_back(lane.latest[twin].costs[metric]);
      }
    }
    std::map<uint32_t, Outcome> expected;
    for (Lane& lane : lanes_) {
      if (!lane.running()) continue;
      if (!expected.contains(lane.count)) {
        expected[lane.count] = workload_.perform(oracle_, batch, lane.count);
      }
      compare_checksums(lane, expected[lane.count]);
    }
  }

  /// What the oracle can't predict must at least be the same in both workers.
  void compare_checksums(Lane& lane, Outcome expected) const {
    const Entry& entry = *lane.subject->entry;
    if (entry.peer != nullptr) expected.built = lane.latest[0].built;
    if (entry.about.lossy || entry.floor) expected.answers = lane.latest[0].answers;
    for (const Outcome& given : lane.latest) {
      if (given.built == expected.built && given.answers == expected.answers) continue;
      lane.subject->verdict = {
          Status::wrong,
          fmt::format("the checksum of {} is {:x}, expected {:x}", workload_.metrics[0],
                      given.built + given.answers, expected.built + expected.answers)};
    }
  }

  Timing timing_of(const Lane& lane, size_t metric) const {
    const Twins& own = lane.samples[metric];
    Timing timing = locbench::timing_of(own);
    for (const Lane& other : lanes_) {
      const Entry& rival = *other.subject->entry;
      if (!other.running() || !measures(rival, workload_.metrics[metric])) continue;
      set_beside(timing, own, rival.about.name, other.samples[metric], &other == &lane);
    }
    // What `none` frees is too little to divide by.
    const Lane& floor = lanes_.front();
    const bool by_floor = counts_above_none(trial_.oracle.study()) && floor.subject->entry->floor &&
                          floor.running() && &lane != &floor &&
                          workload_.metrics[metric] != "free_ns";
    timing.reference = by_floor ? floor.subject->entry->about.name : FrozenWorkload::name;
    timing.to_reference = paired_ratio(own, by_floor ? floor.samples[metric] : frozen_);
    for (size_t part = 0; part < parts_.size(); ++part) {
      timing.pace[part] = median_of(parts_[part]).value;
    }
    return timing;
  }

  void add_rows(size_t metric) {
    for (const Lane& lane : lanes_) {
      if (!measures(*lane.subject->entry, workload_.metrics[metric])) continue;
      Row& row = trial_.add(*lane.subject, workload_.metrics[metric], "ns", workload_.variant);
      row.verdict = lane.verdict;
      if (!lane.running()) continue;
      row.timing = timing_of(lane, metric);
      row.value = row.timing->estimate.value;
    }
  }

  Trial& trial_;
  Pacer& pacer_;
  const Workload& workload_;
  size_t index_;
  Random random_;
  Stage oracle_;
  std::vector<Lane> lanes_;
  Twins frozen_;
  std::array<Samples, FrozenWorkload::parts.size()> parts_;
  uint32_t rounds_ = 0;
  std::chrono::duration<double> spent_{};
};

/// A round of each in turn. A shared machine has moods that last seconds, and a workload that ran
/// all its rounds within one would show it as its own figure, with a narrow interval.
void run_together(const Trial& trial, std::span<Race> races, double from, double share) {
  const uint32_t rounds = trial.plan.rounds > 0 ? trial.plan.rounds : most_rounds;
  for (uint32_t round = 0; round < rounds; ++round) {
    trial.announce("timing", from + share * round / rounds);
    for (Race& race : races) {
      if (!race.over()) race.advance();
    }
  }
}

}  // namespace

std::vector<size_t> turn_order(size_t workers, size_t round) {
  std::vector<size_t> order(workers);
  for (size_t i = 0; i < workers; ++i) order[i] = (i + round / 2) % workers;
  if (round % 2 == 1) std::ranges::reverse(order);
  return order;
}

void time_workloads(Trial& trial, std::span<const Workload> workloads) {
  trial.announce("timing", 0.4);
  Random random(trial.plan.seed * 1000);
  std::vector<Exercise> exercises;
  for (const Workload& workload : workloads) {
    std::vector<Batch>& warm_ups = exercises.emplace_back(&workload).warm_ups;
    while (warm_ups.size() < workload.warm_ups) warm_ups.push_back(workload.draw(random));
  }
  const int cpu = sched_getcpu();
  std::vector<Workers> workers(trial.subjects.size());
  for (size_t i = 0; i < workers.size(); ++i) {
    Subject& subject = trial.subjects[i];
    if (!subject.running()) continue;
    for (auto& worker : workers[i]) {
      worker = std::make_unique<Worker>(trial, *subject.entry, exercises, cpu);
    }
    for (auto& worker : workers[i]) {
      if (subject.running()) subject.verdict = worker->ready();
    }
  }
  Pacer pacer(trial, cpu);
  std::vector<Race> races;
  races.reserve(workloads.size());
  for (const Workload& workload : workloads) {
    races.emplace_back(trial, workers, pacer, workload, races.size());
  }
  // The editor's reparses leave the resident heap in another order, so scenarios come last.
  const auto single = static_cast<size_t>(std::ranges::count_if(
      workloads, [](const Workload& one) { return !one.variant.contains("scenario"); }));
  const double share = 0.5 * static_cast<double>(single) / static_cast<double>(races.size());
  run_together(trial, std::span(races).first(single), 0.5, share);
  run_together(trial, std::span(races).subspan(single), 0.5 + share, 0.5 - share);
  for (Race& race : races) race.add_rows();
}

}  // namespace locbench
