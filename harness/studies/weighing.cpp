#include "harness/studies/weighing.hpp"

#include <map>

#include <fmt/format.h>

#include "harness/meters/heap_meter.hpp"
#include "harness/oracle/check.hpp"
#include "harness/studies/reply.hpp"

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

struct Weighing {
  HeapFigures heap;
  Census census;
  uint64_t items = 0;
  uint64_t checked = 0;
  uint64_t wrong = 0;
};

using Scale = std::function<Weighing(const HeapMeter&)>;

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

/// All zeros for a subject that has failed, or fails now.
Weighing weigh(const Trial& trial, Subject& subject, const Scale& scale) {
  if (!subject.running()) return {};
  Child child([&](Channel& parent) {
    reply_with(parent, [&] {
      const HeapMeter meter(trial.plan.jemalloc_classes);
      const Weighing weighing = scale(meter);
      refuse_bypass(meter.bypass());
      return weighing;
    });
  });
  auto reply = request<Weighing>(child, trial.plan.time_limit);
  subject.verdict = std::move(reply.verdict);
  return reply.payload;
}

/// The process ends next, so what is built is never freed.
Contender& built(const Entry& entry, const Job& job) {
  Contender& contender = *entry.make(job).release();
  build_all(contender, job);
  return contender;
}

HeapFigures weigh_build(const Trial& trial, Subject& subject, const Job& job) {
  return weigh(trial, subject,
               [&](const HeapMeter& meter) {
                 built(*subject.entry, job);
                 return Weighing{meter.figures()};
               })
      .heap;
}

/// The harness's own object for a line index, which is all that it costs without files.
HeapFigures weigh_without_files(const Trial& trial, Subject& subject) {
  return weigh_build(trial, subject, {{}, trial.job.settings});
}

Weighing build_and_check(const Trial& trial, const Entry& entry, const HeapMeter& meter) {
  const Contender& contender = built(entry, trial.job);
  Weighing weighing{meter.figures(), contender.census()};
  if (entry.floor) return weighing;
  const uint64_t items = trial.corpus.tokens + trial.corpus.nodes;
  const bool small = items <= items_probed_in_full;
  const TextWithheld withheld(trial.job, entry.about.needs);
  const CheckReport report =
      check_answers(contender, trial.job, trial.oracle,
                    {check_seconds + check_seconds_per_item * static_cast<double>(items),
                     small ? 1 : probe_stride, static_cast<uint32_t>(1 + items / items_hovered),
                     entry.about.lossy});
  if (!report.mismatch.empty()) throw WrongAnswer(report.mismatch);
  // What queries have built lazily is retained too. The check's own requests are no part of
  // building.
  HeapFigures live = meter.figures();
  live.allocated_bytes = weighing.heap.allocated_bytes;
  live.allocations = weighing.heap.allocations;
  live.peak_bytes = weighing.heap.peak_bytes;
  return {live, contender.census(), report.items, report.checked, report.wrong};
}

double quotient(auto above, uint64_t below) {
  return static_cast<double>(above) / static_cast<double>(std::max<uint64_t>(below, 1));
}

void add_heap_rows(Trial& trial, const Subject& subject, const HeapFigures& heap,
                   const Variant& variant = {}) {
  trial.add(subject, "retained_bytes", "B", variant).value = heap.bytes;
  trial.add(subject, "retained_blocks", "blocks", variant).value = heap.blocks;
  trial.add(subject, "footprint_bytes", "B", variant).value = heap.glibc_bytes;
  Row& jemalloc = trial.add(subject, "footprint_bytes", "B", variant);
  jemalloc.runtime = "jemalloc";
  if (trial.plan.jemalloc_classes.empty()) {
    jemalloc.verdict = {Status::unsupported, "jemalloc isn't installed; Debian has libjemalloc2"};
  } else {
    jemalloc.value = heap.jemalloc_bytes;
  }
  trial.add(subject, "allocated_bytes", "B", variant).value = heap.allocated_bytes;
  trial.add(subject, "allocations", "allocations", variant).value = heap.allocations;
  trial.add(subject, "peak_bytes", "B", variant).value = heap.peak_bytes;
}

void add_index_rows(Trial& trial, const Subject& subject, int64_t retained, uint64_t source_bytes,
                    const Variant& variant = {}) {
  trial.add(subject, "bytes_per_source_byte", "B", variant).value =
      quotient(retained, source_bytes);
}

void add_size_rows(Trial& trial, const Subject& subject, const Weighing& weighing) {
  const Corpus& corpus = trial.corpus;
  const Study study = trial.oracle.study();
  const int64_t retained = weighing.heap.bytes;
  add_heap_rows(trial, subject, weighing.heap);
  trial.add(subject, "text_bytes", "B").value =
      static_cast<int64_t>(subject.entry->about.needs.text ? corpus.bytes : 0);
  if (study == Study::indexes) return add_index_rows(trial, subject, retained, corpus.bytes);
  const uint64_t items = corpus.tokens + corpus.nodes;
  trial.add(subject, "bytes_per_item", "B").value = quotient(retained, items);
  if (study == Study::children) {
    trial.add(subject, "bytes_per_node", "B").value = quotient(retained, corpus.nodes);
  }
  trial.add(subject, "padding_bytes", "B").value =
      static_cast<int64_t>(weighing.census.padding_bytes);
  if (weighing.census.overflows) {
    trial.add(subject, "overflow_share", "share").value =
        quotient(*weighing.census.overflows, items);
  }
}

void add_check_rows(Trial& trial, const Subject& subject, const Weighing& weighing) {
  if (subject.entry->floor) return;
  Verdict verdict;
  if (subject.slow) {
    verdict = {Status::sampled, fmt::format("slow on this corpus: checked on {} of {} items",
                                            weighing.checked, weighing.items)};
  }
  const auto add_share = [&](std::string_view metric, double share) {
    Row& row = trial.add(subject, metric, "share");
    row.value = share;
    row.verdict = verdict;
  };
  add_share("checked_share", quotient(weighing.checked, weighing.items));
  if (subject.entry->about.lossy)
    add_share("wrong_share", quotient(weighing.wrong, weighing.checked));
}

/// Without the floor no figure can be given.
void require_floor(const Subject& subject) {
  if (subject.entry->floor && !subject.running()) {
    throw std::runtime_error("none, from which all figures count: " + subject.verdict.reason);
  }
}

}  // namespace

void weigh_and_check(Trial& trial) {
  HeapFigures floor;
  for (size_t i = 0; i < trial.subjects.size(); ++i) {
    Subject& subject = trial.subjects[i];
    const Entry& entry = *subject.entry;
    if (entry.peer != nullptr) continue;
    trial.announce("checking and weighing", 0.3 * quotient(i, trial.subjects.size()));
    Weighing weighing = weigh(trial, subject, [&](const HeapMeter& meter) {
      return build_and_check(trial, entry, meter);
    });
    require_floor(subject);
    if (entry.floor) floor = weighing.heap;
    if (entry.study == Study::indexes) floor = weigh_without_files(trial, subject);
    weighing.heap = weighing.heap - floor;
    subject.slow = weighing.checked < weighing.items;
    if (trial.plan.heap) add_size_rows(trial, subject, weighing);
    add_check_rows(trial, subject, weighing);
  }
}

void weigh_by_children(Trial& trial) {
  std::map<size_t, int64_t> nodes_with;
  for (const SourceFile* file : trial.job.files) {
    for (const NodeRecord& node : file->nodes)
      nodes_with[node.named.size()] += node.synthetic ? 0 : 1;
  }
  for (Subject& subject : trial.subjects) {
    if (subject.entry->floor) continue;
    const auto bytes_with = [&](size_t children) {
      return weigh_build(trial, subject, {trial.job.files, trial.job.settings, nullptr, children})
          .bytes;
    };
    // With every node synthetic, the handles and the records of files are left.
    const int64_t handles = bytes_with(std::numeric_limits<size_t>::max());
    for (const auto& [children, nodes] : nodes_with) {
      const Variant variant{{"children", std::to_string(children)}};
      const double bytes = quotient(bytes_with(children) - handles, nodes);
      trial.add(subject, "nodes", "nodes", variant).value = nodes;
      trial.add(subject, "record_bytes", "B", variant).value = bytes;
    }
  }
}

void weigh_files(Trial& trial, const std::vector<uint32_t>& places, const Variant& variant) {
  const Slice slice(trial.job, places);
  for (Subject& subject : trial.subjects) {
    if (subject.entry->peer != nullptr) continue;
    const HeapFigures floor = weigh_without_files(trial, subject);
    const HeapFigures heap = weigh_build(trial, subject, slice.job) - floor;
    add_heap_rows(trial, subject, heap, variant);
    add_index_rows(trial, subject, heap.bytes, slice.bytes, variant);
  }
}

void weigh_peak(Trial& trial, const Workload& workload) {
  Random random(trial.plan.seed);
  const Batch batch = workload.draw(random);
  int64_t floor = 0;
  for (Subject& subject : trial.subjects) {
    if (subject.entry->peer != nullptr) continue;
    Row& row = trial.add(subject, "peak_bytes", "B", workload.variant);
    if (subject.slow) {
      row.verdict = too_slow;
      continue;
    }
    const int64_t peak = weigh(trial, subject, [&](const HeapMeter& meter) {
                           Stage stage(subject.entry->make, trial.job);
                           workload.perform(stage, batch, 0);
                           return Weighing{meter.figures()};
                         }).heap.peak_bytes;
    require_floor(subject);
    if (subject.entry->floor) floor = peak;
    row.value = peak - floor;
  }
}

}  // namespace locbench
