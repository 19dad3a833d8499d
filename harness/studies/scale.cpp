#include "harness/studies/scale.hpp"

#include <fmt/format.h>

#include "harness/oracle/check.hpp"

namespace locbench {
namespace {

/// Room for a counter or a guard variable, and none for a table.
constexpr uint64_t static_bytes_allowed = 64;

// The check's budget. On ordinary code the slowest layout that re-lexes needs a third of it.
constexpr double check_seconds = 3;
constexpr double check_seconds_per_item = 4e-6;
/// A prime, so that no pattern in the code is always missed.
constexpr uint32_t probe_stride = 31;
constexpr uint64_t items_probed_in_full = 20000;
/// A fixed number, since a hover may pass every child of the root.
constexpr uint64_t items_hovered = 100;

std::pair<Weighing, const Contender*> build_witnessed(const Trial& trial, const Entry& entry,
                                                      const Job& job, const HeapMeter& meter) {
  const JemallocCounters counters;
  const Contender& contender = built(entry, job);
  const Weighing weighing{
      .heap = meter.figures(), .sites = meter.sites(), .jemalloc = counters.read()};
  const JemallocCounters::Bytes ours{weighing.heap.jemalloc_allocated_bytes,
                                     weighing.heap.jemalloc_bytes};
  if (trial.plan.allocator == Allocator::jemalloc && weighing.jemalloc != ours) {
    throw WrongAnswer(fmt::format(
        "jemalloc counts {} bytes allocated and {} retained, where the heap meter's requests come "
        "to {} and {}; {}",
        weighing.jemalloc.allocated, weighing.jemalloc.retained, ours.allocated, ours.retained,
        past_the_meter));
  }
  return {weighing, &contender};
}

CheckReport check(const Trial& trial, const Entry& entry, const Contender& contender) {
  const uint64_t items = trial.corpus.tokens + trial.corpus.nodes;
  const bool small = items <= items_probed_in_full;
  const TextWithheld withheld(trial.job, entry.about.needs);
  CheckReport report =
      check_answers(contender, trial.job, trial.oracle,
                    {check_seconds + check_seconds_per_item * static_cast<double>(items),
                     small ? 1 : probe_stride, static_cast<uint32_t>(1 + items / items_hovered),
                     entry.about.lossy});
  if (!report.mismatch.empty()) throw WrongAnswer(report.mismatch);
  return report;
}

/// Reads what is live again. The check's own requests are no part of building.
void update_retained(Weighing& weighing, const HeapMeter& meter) {
  const HeapFigures live = meter.figures();
  weighing.heap.bytes = live.bytes;
  weighing.heap.blocks = live.blocks;
  weighing.heap.glibc_bytes = live.glibc_bytes;
  weighing.heap.jemalloc_bytes = live.jemalloc_bytes;
  for (size_t i = 0; i < weighing.sites.size(); ++i) {
    const Site& now = meter.sites()[i];
    Site& site = weighing.sites[i];
    site = {now.address, now.bytes, now.blocks, site.allocated_bytes, site.allocations};
  }
  weighing.spare_bytes = meter.spare_bytes();
}

}  // namespace

void refuse_bypass(const Bypass& bypass) {
  if (bypass.function != nullptr) {
    throw WrongAnswer(
        fmt::format("takes memory with {}, which the heap meter can't charge to it; "
                    "use operator new",
                    bypass.function));
  }
  if (bypass.static_bytes > static_bytes_allowed) {
    throw WrongAnswer(
        fmt::format("keeps {} bytes in static storage, which the heap meter can't "
                    "charge to it; keep them in the store",
                    bypass.static_bytes));
  }
}

Contender& built(const Entry& entry, const Job& job) {
  Contender& contender = *entry.make(job).release();
  contender.build_whole(job);
  return contender;
}

Weighing weigh_build(const Trial& trial, Subject& subject, const Job& job) {
  return under_meter(trial, subject, [&](const HeapMeter& meter) {
    return build_witnessed(trial, *subject.entry, job, meter).first;
  });
}

Weighing weigh_checked(const Trial& trial, Subject& subject) {
  const Entry& entry = *subject.entry;
  return under_meter(trial, subject, [&](const HeapMeter& meter) {
    auto [weighing, contender] = build_witnessed(trial, entry, trial.job, meter);
    const CheckReport report =
        entry.floor || subject.mute ? CheckReport{} : check(trial, entry, *contender);
    update_retained(weighing, meter);
    weighing.census = contender->census();
    weighing.items = report.items;
    weighing.checked = report.checked;
    weighing.wrong = report.wrong;
    return weighing;
  });
}

void require_floor(const Subject& subject) {
  if (subject.entry == &floor_entry() && !subject.running()) {
    throw std::runtime_error("none, from which all figures count: " + subject.verdict.reason);
  }
}

}  // namespace locbench
