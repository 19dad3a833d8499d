#include <deque>

#include "harness/advice/objects.hpp"
#include "harness/studies/spans/parts.hpp"

namespace locbench {
namespace {

/// As requested, and as glibc spends them.
struct Bytes {
  int64_t requested = 0;
  int64_t footprint = 0;

  void add_blocks(uint64_t size, int64_t count) {
    if (size == 0) return;
    requested += count * static_cast<int64_t>(size);
    footprint += count * static_cast<int64_t>(glibc_footprint(size));
  }
};

/// A build's heap without the blocks of the host's items.
Bytes without_items(const HeapFigures& heap, const Subject& layout, const Job& job) {
  Bytes rest{heap.bytes, heap.glibc_bytes};
  const auto remove = [&](const EmbeddedSize& item, size_t count) {
    const bool objects = job.settings.storage == ItemStorage::objects;
    rest.add_blocks(count * (objects ? sizeof(void*) : item.in_array), -1);
    if (objects) rest.add_blocks(item.as_object, -static_cast<int64_t>(count));
  };
  const LayoutStorage storage = layout.storage.value_or(LayoutStorage{});
  for (const SourceFile* file : job.files) {
    if (job.settings.keeps_tokens || layout.about.needs.tokens)
      remove(storage.token, file->tokens.size());
    remove(storage.node, file->nodes.size());
  }
  return rest;
}

void add_external_rows(StudyRun& run, const SubjectState& state, const Job& job,
                       const HeapFigures& own, const HeapFigures& baseline) {
  const Bytes with = without_items(own, *state.subject, job);
  const Bytes without = without_items(baseline, *run.study.baseline, job);
  const Variant variant{{"keep", job.settings.keeps_tokens ? "tokens+nodes" : "nodes"}};
  run.add(state, "external_bytes", with.requested - without.requested, variant);
  run.add(state, "external_footprint_bytes", with.footprint - without.footprint, variant);
}

/// For a compiler that does with its tokens what the run's host doesn't. A failure here costs the
/// layout only these rows.
void add_other_keep(StudyRun& run, std::span<const MeasuredSubject> measured) {
  Job job{run.job.files, run.job.settings};
  job.settings.keeps_tokens = !job.settings.keeps_tokens;
  job.settings.storage = ItemStorage::arrays;
  std::deque<SubjectState> copies;
  std::vector<SubjectState*> states;
  for (const MeasuredSubject& one : measured) {
    const Subject& layout = *one.state->subject;
    // Such a build is slow under the meter, and the report can count those objects from the shape.
    if (!layout.storage || layout.about.token.objects[0].bytes() > 0) continue;
    states.push_back(&copies.emplace_back(*one.state));
  }
  const std::vector<HeapFigures> heaps =
      each_under_heap_meter(run, states, [&](const SubjectState& state, const HeapMeter& meter) {
        const auto instance = state.subject->make<SpanInstance>(job);
        instance->build_all(job);
        if (!state.unchecked) instance->build_all_lazy_tables(job);
        return meter.figures();
      });
  for (size_t i = 1; i < states.size(); ++i) {
    if (states[i]->running()) add_external_rows(run, *states[i], job, heaps[i], heaps[0]);
  }
}

struct RecoveryCost {
  int64_t index_bytes = 0;
  int64_t text_bytes = 0;
};

RecoveryCost recovery_cost(StudyRun& run, const SpanOracle& oracle, OffsetUnit given) {
  return under_heap_meter(run, run.subjects[0], [&](const HeapMeter& meter) {
    OffsetRecovery recovery(run.job);
    int64_t text = 0;
    bool any = false;
    for (uint32_t file = 0; file < run.job.files.size(); ++file) {
      if (!oracle.text_facts(*run.job.files[file]).must_recover(given)) continue;
      recovery.build(file);
      text += std::ssize(run.job.files[file]->text.view());
      any = true;
    }
    return RecoveryCost{any ? meter.figures().bytes : 0, text};
  });
}

}  // namespace

void add_pricing_rows(StudyRun& run, const SpanOracle& oracle,
                      std::span<const MeasuredSubject> measured) {
  const std::array costs{recovery_cost(run, oracle, OffsetUnit::none), RecoveryCost{},
                         recovery_cost(run, oracle, OffsetUnit::columns)};
  for (const auto& [state, own, baseline] : measured.subspan(1)) {
    if (!state->subject->storage) continue;
    const RecoveryCost& cost = costs.at(raw(offsets_of(*state->subject)));
    run.add(*state, "recovery_bytes", cost.index_bytes);
    run.add(*state, "recovery_text_bytes", cost.text_bytes);
    add_external_rows(run, *state, run.job, own.heap, baseline.heap);
  }
  add_other_keep(run, measured);
}

}  // namespace locbench
