#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "harness/measure/locations/checked_build.hpp"
#include "harness/measure/meters/site_classes.hpp"

namespace locbench {
namespace {

/// The parts that a layout's declared shape accounts for.
struct Declared {
  int64_t payload = 0;
  int64_t pointers = 0;
  int64_t padding = 0;
  /// How many objects of each size the items own.
  std::map<int64_t, int64_t> objects;

  void add_objects(const Shape& shape, int64_t owners) {
    for (const Slots& slots : shape.objects) {
      const auto used = static_cast<int64_t>(slots.bytes());
      if (used == 0) continue;
      const int64_t alignment = slots.pointers > 0 ? 8 : slots.words > 0 ? 4 : 2;
      const int64_t size = (used + alignment - 1) / alignment * alignment;
      pointers += owners * 8 * slots.pointers;
      payload += owners * (used - int64_t{8} * slots.pointers);
      padding += owners * (size - used);
      objects[size] += owners;
    }
  }
};

Declared declared_of(const StudyRun& run, const About& about, const ItemCounts& counts) {
  Declared declared{counts.payload_bytes, counts.pointer_bytes, counts.padding_bytes};
  const auto located = [](const auto& item) { return !item.synthetic; };
  for (const SourceFile* file : run.job.files) {
    if (run.job.settings.keeps_tokens || about.needs.tokens) {
      declared.add_objects(about.token, std::ranges::count_if(file->tokens, located));
    }
    declared.add_objects(about.node, std::ranges::count_if(file->nodes, located));
  }
  return declared;
}

/// A shape is the layout's own word, so the meter must have seen the objects that it names.
Verdict verify(const Declared& declared, const SiteTable& sites, int64_t side_tables) {
  for (const auto& [size, count] : declared.objects) {
    int64_t seen = 0;
    for (const Site& site : sites) seen += site.bytes == site.blocks * size ? site.blocks : 0;
    if (seen >= count) continue;
    return {Status::unverified,
            fmt::format("its shape declares {} objects of {} bytes, and the heap holds {}", count,
                        size, seen)};
  }
  if (side_tables < 0) return {Status::unverified, "its shape declares more than the heap holds"};
  return {};
}

void add_parts(StudyRun& run, const MeasuredSubject& one) {
  const auto& [state, own, baseline] = one;
  const HeapFigures heap = own.heap - baseline.heap;
  const Declared declared = declared_of(run, state->subject->about, own.counts);
  const int64_t spare = own.spare_bytes - baseline.spare_bytes;
  const int64_t side_tables =
      heap.bytes - declared.payload - declared.pointers - declared.padding - spare;
  const Verdict verdict = verify(declared, own.sites, side_tables);
  for (const auto& [metric, bytes] : {std::pair{"payload_bytes", declared.payload},
                                      {"pointer_bytes", declared.pointers},
                                      {"padding_bytes", declared.padding},
                                      {"side_table_bytes", side_tables}}) {
    Row& row = run.add(*state, metric);
    row.verdict = verdict;
    if (verdict.has_figures()) row.figure = exactly(bytes);
  }
  run.add(*state, "spare_bytes", spare);
  run.add(*state, "overhead_bytes", footprint_of(heap, run.plan.allocator) - heap.bytes);
}

using ClassNames = std::map<const void*, std::string>;

bool used(const Site& site) { return site.allocations != 0 || site.blocks != 0; }

ClassNames name_sites(const StudyRun& run, std::span<const MeasuredSubject> measured) {
  std::vector<const void*> addresses;
  for (const MeasuredSubject& one : measured) {
    for (const CheckedBuild* build : {&one.own, &one.baseline}) {
      for (const Site& site : build->sites) {
        if (used(site)) addresses.push_back(site.address);
      }
    }
  }
  const std::vector<std::string> classes = classes_of(addresses, run.plan.time_limit);
  ClassNames names;
  for (size_t i = 0; i < addresses.size(); ++i) names[addresses[i]] = classes[i];
  return names;
}

void add_classes(StudyRun& run, const MeasuredSubject& one, const ClassNames& names) {
  std::map<std::string, Site> by_name;
  for (const auto& [sites, sign] : {std::pair{&one.own.sites, 1}, {&one.baseline.sites, -1}}) {
    for (const Site& site : *sites) {
      if (!used(site)) continue;
      Site& sum = by_name[names.at(site.address)];
      sum.bytes += sign * site.bytes;
      sum.blocks += sign * site.blocks;
      sum.allocated_bytes += sign * site.allocated_bytes;
      sum.allocations += sign * site.allocations;
    }
  }
  std::vector<std::pair<std::string, Site>> classes(by_name.begin(), by_name.end());
  std::ranges::stable_sort(classes, std::greater(),
                           [](const auto& entry) { return entry.second.bytes; });
  for (const auto& [name, sum] : classes) {
    if (!used(sum) && sum.bytes == 0 && sum.allocated_bytes == 0) continue;
    const Variant variant{{"class", name}};
    const SubjectState& state = *one.state;
    run.add(state, "retained_bytes", sum.bytes, variant);
    run.add(state, "retained_blocks", sum.blocks, variant);
    run.add(state, "allocated_bytes", sum.allocated_bytes, variant);
    run.add(state, "allocations", sum.allocations, variant);
  }
}

}  // namespace

void add_byte_breakdown(StudyRun& run, std::span<const MeasuredSubject> measured) {
  const ClassNames names = name_sites(run, measured);
  for (const MeasuredSubject& one : measured) {
    add_parts(run, one);
    if (one.state->running()) add_classes(run, one, names);
  }
}

}  // namespace locbench
