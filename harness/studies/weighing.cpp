#include "harness/studies/weighing.hpp"

#include <map>

#include <fmt/format.h>

#include "harness/studies/anatomy.hpp"

namespace locbench {
namespace {

double quotient(auto above, uint64_t below) {
  return static_cast<double>(above) / static_cast<double>(std::max<uint64_t>(below, 1));
}

void add_index_rows(Trial& trial, const Subject& subject, int64_t retained, uint64_t source_bytes,
                    const Variant& variant = {}) {
  trial.add(subject, "bytes_per_source_byte", "B", variant).value =
      quotient(retained, source_bytes);
}

void add_size_rows(Trial& trial, const Subject& subject, const Weighing& weighing,
                   const Weighing& floor) {
  const Corpus& corpus = trial.corpus;
  const Study study = trial.oracle.study();
  const int64_t retained = weighing.heap.bytes - floor.heap.bytes;
  add_heap_rows(trial, subject, weighing.heap - floor.heap);
  if (trial.plan.allocator == Allocator::jemalloc)
    add_jemalloc_rows(trial, subject, weighing, floor);
  trial.add(subject, "text_bytes", "B").value =
      static_cast<int64_t>(subject.entry->about.needs.text ? corpus.bytes : 0);
  if (study == Study::indexes) return add_index_rows(trial, subject, retained, corpus.bytes);
  const uint64_t items = corpus.tokens + corpus.nodes;
  trial.add(subject, "bytes_per_item", "B").value = quotient(retained, items);
  if (study == Study::children) {
    trial.add(subject, "bytes_per_node", "B").value = quotient(retained, corpus.nodes);
  }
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

}  // namespace

std::span<Row> add_heap_rows(Trial& trial, const Subject& subject, const HeapFigures& heap,
                             const Variant& variant) {
  trial.add(subject, "retained_bytes", "B", variant).value = heap.bytes;
  trial.add(subject, "retained_blocks", "blocks", variant).value = heap.blocks;
  trial.add(subject, "footprint_bytes", "B", variant).value =
      footprint_of(heap, trial.plan.allocator);
  // Where jemalloc gets no run of its own, its size classes still give the footprint.
  if (!trial.plan.uses(Allocator::jemalloc)) {
    Row& jemalloc = trial.add(subject, "footprint_bytes", "B", variant);
    jemalloc.runtime = "jemalloc";
    if (trial.plan.jemalloc_classes.empty()) {
      jemalloc.verdict = {Status::unsupported, "jemalloc isn't installed; Debian has libjemalloc2"};
    } else {
      jemalloc.value = heap.jemalloc_bytes;
    }
  }
  trial.add(subject, "allocated_bytes", "B", variant).value = heap.allocated_bytes;
  trial.add(subject, "allocations", "allocations", variant).value = heap.allocations;
  trial.add(subject, "peak_bytes", "B", variant).value = heap.peak_bytes;
  return trial.latest(trial.plan.uses(Allocator::jemalloc) ? 6 : 7);
}

void add_jemalloc_rows(Trial& trial, const Subject& subject, const Weighing& weighing,
                       const Weighing& floor, const Variant& variant) {
  trial.add(subject, "jemalloc_allocated_bytes", "B", variant).value =
      weighing.jemalloc.allocated - floor.jemalloc.allocated;
  trial.add(subject, "jemalloc_retained_bytes", "B", variant).value =
      weighing.jemalloc.retained - floor.jemalloc.retained;
}

void weigh_and_check(Trial& trial) {
  Weighing floor;
  std::vector<Specimen> specimens;
  for (size_t i = 0; i < trial.subjects.size(); ++i) {
    Subject& subject = trial.subjects[i];
    const Entry& entry = *subject.entry;
    if (entry.peer != nullptr) continue;
    trial.announce("checking and weighing", 0.3 * quotient(i, trial.subjects.size()));
    const Weighing weighing = weigh_checked(trial, subject);
    require_floor(subject);
    if (entry.floor) floor = weighing;
    if (entry.study == Study::indexes)
      floor = weigh_build(trial, subject, without_files(trial.job));
    subject.slow = weighing.checked < weighing.items;
    if (trial.plan.meters.heap) add_size_rows(trial, subject, weighing, floor);
    add_check_rows(trial, subject, weighing);
    specimens.push_back({&subject, weighing, floor});
  }
  if (trial.plan.meters.heap && trial.plain()) add_anatomy(trial, specimens);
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
          .heap.bytes;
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
    const HeapFigures floor = weigh_build(trial, subject, without_files(trial.job)).heap;
    const HeapFigures heap = weigh_build(trial, subject, slice.job).heap - floor;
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
    row.verdict = subject.fitness_for(workload);
    if (!row.verdict.has_figures()) continue;
    const int64_t peak = under_meter(trial, subject, [&](const HeapMeter& meter) {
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
