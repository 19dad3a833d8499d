#include <algorithm>
#include <cctype>
#include <cstdint>
#include <functional>

#include <fmt/format.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "corpora/input/digest.hpp"
#include "harness/measure/engine/heap_pass.hpp"
#include "harness/measure/engine/passes.hpp"
#include "harness/measure/meters/heaptrack.hpp"
#include "harness/results/output_file.hpp"

namespace locbench {
namespace {

struct ResidentMemory {
  /// How far the resident set's high point lies above its start.
  int64_t peak_bytes = 0;
  int64_t page_faults = 0;
};

ResidentMemory so_far() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return {usage.ru_maxrss * 1024, usage.ru_minflt + usage.ru_majflt};
}

/// Call it first thing after a fork, whose parent has called `release_free_pages`.
ResidentMemory resident_memory_of(const std::function<void()>& work) {
  // Whether the kernel has a huge page to spare is luck.
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
  // glibc raises both with each large block that is freed, as the parent's have been.
  constexpr int first_threshold = 128 * 1024;
  mallopt(M_MMAP_THRESHOLD, first_threshold);
  mallopt(M_TRIM_THRESHOLD, first_threshold);
  const ResidentMemory before = so_far();
  work();
  const ResidentMemory after = so_far();
  return {after.peak_bytes - before.peak_bytes, after.page_faults - before.page_faults};
}

/// Calls `add` with what `measure` gives for each subject's build, and for what that counts above.
void above_baseline(StudyRun& run, const Build& build, const auto& measure, const auto& add) {
  decltype(measure(run.subjects[0], build.full)) baseline{};
  for (SubjectState& state : run.subjects) {
    if (state.subject->peer != nullptr) continue;
    const auto own = measure(state, build.full);
    require_baseline(run, state);
    if (state.subject->is_baseline) baseline = own;
    if (build.empty) baseline = measure(state, build.empty);
    add(state, own, baseline);
  }
}

/// Other bytes than letters, digits, `-` and `_` are written as in a URL.
std::string file_name_part(std::string_view name) {
  constexpr size_t longest = 100;
  std::string part;
  for (const unsigned char letter : name) {
    const bool plain = std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
    part += plain ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
  }
  if (part.size() <= longest) return part;
  Fnv1a digest;
  digest.add(part);
  return fmt::format("{:.80}-{}", part, digest.hex());
}

void keep_trace(const StudyRun& run, const SubjectState& state, const Variant& variant,
                std::string_view trace) {
  std::string name(state.subject->about.name);
  for (const auto& entry : variant) name += '.' + entry.second;
  std::filesystem::create_directories(run.plan.traces);
  write_whole(
      run.plan.traces / fmt::format("heaptrack.{}.{}.{}.gz", file_name_part(run.corpus.name),
                                    run.study.name, file_name_part(name)),
      trace);
}

/// The process ends next, so the instance is never freed.
Instance* build_and_keep(const Builder& builder, const SubjectState& state) {
  return builder(*state.subject).release();
}

Reply<HeaptrackFigures> trace_build(const StudyRun& run, const Heaptrack& heaptrack,
                                    SubjectState& state, const Builder& builder,
                                    const Build& build) {
  const HeapFigures heap = measure_build(run, state, builder).heap;
  if (!state.running()) return {state.verdict};
  HeaptrackTrace trace;
  try {
    trace = heaptrack.trace([&] { build_and_keep(builder, state); }, run.plan.time_limit);
  } catch (const ChildLost& lost) {
    return {{Status::crashed, fmt::format("under heaptrack: {}", lost.what())}};
  }
  const HeaptrackFigures& theirs = trace.figures;
  if (theirs.allocations < heap.allocations) {
    return {{Status::crashed,
             fmt::format("heaptrack's trace is incomplete: it has {} of {} allocations",
                         theirs.allocations, heap.allocations)}};
  }
  if (&builder == &build.full) keep_trace(run, state, build.variant, trace.file);
  if (theirs != HeaptrackFigures{heap.allocations, heap.allocated_bytes, heap.bytes}) {
    state.verdict = {
        Status::wrong,
        fmt::format(
            "heaptrack counts {} allocations, {} bytes allocated and {} retained, where the "
            "heap meter counts {}, {} and {}; {}",
            theirs.allocations, theirs.allocated_bytes, theirs.retained_bytes, heap.allocations,
            heap.allocated_bytes, heap.bytes, past_the_meter)};
  }
  return {{}, theirs};
}

/// Forks of one parent agree with each other, but the kernel counts pages in batches on each CPU,
/// and where the parent's heap ends differs from run to run.
constexpr int64_t slack_pages = 128;

/// From as many processes, and in ascending order.
struct ResidentSamples {
  static constexpr size_t processes = 3;

  std::array<int64_t, processes> peak_bytes;
  std::array<int64_t, processes> page_faults;
};

ResidentSamples sample_resident(const StudyRun& run, SubjectState& state, const Builder& builder) {
  ResidentSamples all{};
  release_free_pages();
  const std::vector<ResidentMemory> found = in_children(
      run, std::vector(ResidentSamples::processes, &state), [&](const SubjectState& own) {
        return resident_memory_of([&] { build_and_keep(builder, own); });
      });
  std::ranges::transform(found, all.peak_bytes.begin(), &ResidentMemory::peak_bytes);
  std::ranges::transform(found, all.page_faults.begin(), &ResidentMemory::page_faults);
  std::ranges::sort(all.peak_bytes);
  std::ranges::sort(all.page_faults);
  return all;
}

}  // namespace

std::string trace_names(std::string_view study) {
  return fmt::format("heaptrack[.].+[.]{}[.].+[.]gz", study);
}

void cross_check_with_heaptrack(StudyRun& run, const Build& build) {
  const Heaptrack heaptrack;
  above_baseline(
      run, build,
      [&](SubjectState& state, const Builder& builder) {
        run.announce(fmt::format("heaptrack, {}", state.subject->about.name), 0.3);
        return trace_build(run, heaptrack, state, builder, build);
      },
      [&](const SubjectState& state, const auto& own, const auto& baseline) {
        const auto add = [&](const char* metric, int64_t HeaptrackFigures::* figure) {
          Row& row =
              run.add(state, metric, own.payload.*figure - baseline.payload.*figure, build.variant);
          row.verdict = own.verdict.has_figures() ? baseline.verdict : own.verdict;
          if (!row.verdict.has_figures()) row.figure.reset();
        };
        add("heaptrack_allocations", &HeaptrackFigures::allocations);
        add("heaptrack_allocated_bytes", &HeaptrackFigures::allocated_bytes);
        add("heaptrack_retained_bytes", &HeaptrackFigures::retained_bytes);
      });
}

void measure_resident_memory(StudyRun& run, const Build& build) {
  run.announce("resident memory", 0.35);
  if (std::ranges::any_of(run.subjects, [&](const SubjectState& state) {
        return run.is_too_large(*state.subject);
      })) {
    for (const SubjectState& state : run.subjects) {
      for (const char* metric : {"peak_resident_bytes", "page_faults"})
        run.add(state, metric, {}, build.variant).verdict = too_large_a_build();
    }
    return;
  }
  above_baseline(
      run, build,
      [&](SubjectState& state, const Builder& builder) {
        return sample_resident(run, state, builder);
      },
      [&](const SubjectState& state, const ResidentSamples& own, const ResidentSamples& baseline) {
        const auto add = [&](const char* metric, auto ResidentSamples::* figure, int64_t slack) {
          const auto& [least, median, most] = own.*figure;
          const auto& [base_least, base_median, base_most] = baseline.*figure;
          Row& row = run.add(state, metric, median - base_median, build.variant);
          row.figure->low = least - base_most - slack;
          row.figure->high = most - base_least + slack;
          row.ranged = true;
          row.notes["spread"] = most - least;
        };
        add("peak_resident_bytes", &ResidentSamples::peak_bytes,
            slack_pages * sysconf(_SC_PAGESIZE));
        add("page_faults", &ResidentSamples::page_faults, slack_pages / 4);
      });
}

}  // namespace locbench
