#include "harness/studies/counting.hpp"

#include <future>

#include <fmt/format.h>

#include "harness/meters/callgrind.hpp"
#include "harness/studies/errand.hpp"
#include "harness/studies/reply.hpp"

namespace locbench {
namespace {

/// A subject whose queries would take more answers fewer. It is about a second under callgrind.
constexpr double most_instructions = 1e8;

struct Count {
  Outcome outcome;
  uint32_t queries = 0;
  /// The oracle's, from the same process: a checksum holds the addresses of URIs.
  Outcome expected;
};

/// The draw that is counted, and one before it for what a contender sets up on first use.
using Batches = std::array<Batch, 2>;

Batches draw(const RunPlan& plan, const Workload& workload, size_t index) {
  Random random = workload_random(plan.seed, index);
  return {workload.draw(random), workload.draw(random)};
}

/// Where a text starts within a page decides which paths `memchr` and its kin take. The old copy is
/// never freed, or its block would pass to this thread.
void move_texts_here(const Job& job) {
  for (const SourceFile* file : job.files) {
    PaddedText& text = const_cast<SourceFile*>(file)->text;
    const std::string_view old = text.view();
    new (&text) PaddedText(std::string(old));
  }
}

Count count_one(Stage& stage, const Workload& workload, const Batches& batches) {
  constexpr uint32_t step = 8;
  uint32_t queries = std::min(1U, workload.count);
  for (;;) {
    const double each = workload.perform(stage, batches[1], queries).costs[0];
    const uint32_t next = std::min(queries * step, workload.count);
    if (next == queries || each * next > most_instructions) break;
    queries = next;
  }
  return {workload.perform(stage, batches[0], queries), queries};
}

/// Runs in a thread of its own, which has a new stack and a new arena of glibc's heap. So no count
/// depends on the environment, the corpus's path or what reading it left in the heap.
std::vector<Count> count_all(const Trial& trial, const Subject& subject,
                             std::span<const Workload> workloads, std::span<const Batches> batches,
                             int dumps) {
  keep_heap_warm();
  move_texts_here(trial.job);
  Stage stage(subject.entry->make, trial.job);
  stage.clock = [dumps](const auto& loop) {
    return static_cast<double>(instructions_of(loop, dumps));
  };
  stage.resident();
  start_counting();
  std::vector<Count> counts(workloads.size());
  for (size_t i = 0; i < workloads.size(); ++i) {
    if (subject.fitness_for(workloads[i]).has_figures()) {
      counts[i] = count_one(stage, workloads[i], batches[i]);
    }
  }
  return counts;
}

Verdict verdict_on(const Count& count, const Subject& subject, const Workload& workload) {
  const Outcome& expected = count.expected;
  const Entry& entry = *subject.entry;
  const bool answers_known = !entry.about.lossy && !entry.floor;
  if (count.outcome.built != expected.built ||
      (answers_known && count.outcome.answers != expected.answers)) {
    return {Status::wrong, fmt::format("under callgrind, the checksum of {} is not the oracle's",
                                       workload.metrics[0])};
  }
  if (count.queries == workload.count) return {};
  return {Status::sampled, fmt::format("slow on this corpus: counted on {} of {} queries",
                                       count.queries, workload.count)};
}

void add_rows(Trial& trial, const Subject& subject, const Workload& workload,
              const Verdict& verdict, const Outcome& outcome) {
  for (size_t i = 0; i < workload.metrics.size(); ++i) {
    const std::string_view phase = workload.metrics[i].substr(0, workload.metrics[i].rfind('_'));
    Row& row =
        trial.add(subject, fmt::format("{}_instructions", phase), "instructions", workload.variant);
    row.verdict = verdict;
    if (verdict.has_figures()) row.value = outcome.costs[i];
  }
}

}  // namespace

void count_workloads(Trial& trial, std::span<const Workload> workloads) try {
  trial.announce("starting callgrind", 0.35);
  const MemoryFile dumps;
  const auto counter =
      send_on({Errand::Kind::instructions, trial.oracle.study(), dumps.descriptor()}, trial.plan,
              trial.corpus, under_callgrind(dumps));
  for (size_t place = 0; place < trial.subjects.size(); ++place) {
    const Subject& subject = trial.subjects[place];
    if (subject.entry->peer != nullptr) continue;
    trial.announce(fmt::format("counting instructions, {}", subject.entry->about.name), 0.35);
    // Twice the limit: once that has passed, the errand's own process answers for its child.
    const auto reply =
        subject.running()
            ? request<std::vector<Count>>(*counter, 2 * trial.plan.time_limit, place, subject.slow)
            : Reply<std::vector<Count>>{subject.verdict};
    for (size_t i = 0; i < workloads.size(); ++i) {
      Verdict verdict = subject.fitness_for(workloads[i]);
      if (verdict.has_figures()) verdict = reply.verdict;
      const Count count = verdict.has_figures() ? reply.payload.at(i) : Count{};
      if (verdict.has_figures()) verdict = verdict_on(count, subject, workloads[i]);
      add_rows(trial, subject, workloads[i], verdict, count.outcome);
    }
  }
} catch (const ChildLost& lost) {
  throw std::runtime_error(fmt::format("the process under callgrind {}", lost.what()));
}

void serve_counts(const Channel& parent, const Trial& trial, std::span<const Workload> workloads,
                  int dumps) {
  std::vector<Batches> batches;
  for (const Workload& workload : workloads)
    batches.push_back(draw(trial.plan, workload, batches.size()));
  Stage oracle(trial.reference, trial.job);
  for (;;) {
    size_t place = 0;
    parent.receive(place);
    Subject subject = trial.subjects.at(place);
    parent.receive(subject.slow);
    Child child([&](Channel& channel) {
      reply_with(channel, [&] {
        return std::async(std::launch::async,
                          [&] { return count_all(trial, subject, workloads, batches, dumps); })
            .get();
      });
    });
    auto reply = request<std::vector<Count>>(child, trial.plan.time_limit);
    for (size_t i = 0; i < reply.payload.size(); ++i) {
      Count& count = reply.payload[i];
      count.expected = workloads[i].perform(oracle, batches[i][0], count.queries);
    }
    send_reply(parent, reply);
  }
}

}  // namespace locbench
