#include "harness/measure/engine/memory_plan.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "corpora/input/load.hpp"
#include "corpora/random.hpp"
#include "harness/advice/objects.hpp"
#include "harness/measure/processes/available_memory.hpp"

namespace locbench {
namespace {

/// For all processes of a run.
constexpr uint64_t preferred_bytes = 7'000'000'000;
/// Even a corpus that takes all of that by itself gets so much for its forks, if the machine has
/// it.
constexpr uint64_t least_preferred_room = 2'000'000'000;
/// A worker's stack, page tables and timed builds.
constexpr uint64_t bytes_per_worker = 8'000'000;
/// The heap meter's tables and the checker's queries, whatever the corpus.
constexpr uint64_t bytes_per_heap_pass = 32'000'000;
/// With fewer items, a sample of files would say little about the corpus.
constexpr uint64_t fewest_timed_items = 30'000;
constexpr uint64_t side_table_bytes_per_item = 3;
constexpr uint64_t bytes_per_named_child = 64;

uint64_t items_of(const SourceFile& file) { return file.tokens.size() + file.nodes.size(); }

uint64_t item_bytes(const Shape& shape, const EmbeddedSize& known, ItemStorage storage) {
  const uint64_t own =
      std::max<uint64_t>(known.in_array, sizeof(HostToken) + shape.embedded.bytes());
  uint64_t bytes = storage == ItemStorage::arrays
                       ? own
                       : sizeof(void*) + glibc_footprint(sizeof(ObjectHeader) + own);
  for (const Slots object : shape.objects)
    bytes += object.bytes() > 0 ? glibc_footprint(object.bytes()) : 0;
  return bytes + side_table_bytes_per_item;
}

uint64_t file_bytes(const Subject& subject, const SourceFile& file, ItemStorage storage) {
  const LayoutStorage known = subject.storage.value_or(LayoutStorage{});
  return file.tokens.size() * item_bytes(subject.about.token, known.token, storage) +
         file.nodes.size() * item_bytes(subject.about.node, known.node, storage) +
         (subject.study == "children" ? file.named.size() * bytes_per_named_child : 0);
}

uint64_t text_bytes(const Job& job) {
  uint64_t bytes = 0;
  for (const SourceFile* file : job.files) bytes += file->text.view().size();
  return bytes;
}

/// What one file adds to the workers of all subjects.
uint64_t timing_bytes(std::span<const Subject* const> subjects, const SourceFile& file,
                      ItemStorage storage) {
  uint64_t bytes = 0;
  for (const Subject* subject : subjects) bytes += 2 * file_bytes(*subject, file, storage);
  return bytes;
}

uint64_t items_to_time(const Job& job) {
  uint64_t items = 0;
  for (const SourceFile* file : job.files) items += items_of(*file);
  return std::min(items, fewest_timed_items);
}

}  // namespace

MemoryRoom room_for(const Corpus& corpus) {
  const uint64_t oracle = sizeof(Range) * (corpus.tokens + corpus.nodes);
  uint64_t held = oracle;
  for (const SourceFile& file : corpus.files) held += bytes_held_by(file);
  const uint64_t available = available_memory() / 10 * 9;
  const uint64_t most = available - std::min(available, oracle);
  const uint64_t preferred =
      std::max(preferred_bytes - std::min(preferred_bytes, held), least_preferred_room);
  return {most, std::min(most, preferred)};
}

InputError too_little_room(const Corpus& corpus, std::string_view work, uint64_t bytes,
                           uint64_t room, std::string_view remedy) {
  return InputError(
      fmt::format("{}: {} would take about {} MB more memory, and there is room for {} MB; {}, "
                  "or measure a part of the corpus",
                  corpus.name, work, bytes / 1000000, room / 1000000, remedy));
}

uint64_t build_bytes(const Subject& subject, const Job& job) {
  uint64_t bytes = 0;
  for (const SourceFile* file : job.files)
    bytes += file_bytes(subject, *file, job.settings.storage);
  return bytes;
}

uint64_t metered_bytes(const Subject& subject, const Job& job) {
  const bool has_small_blocks =
      subject.about.node.objects[0].bytes() > 0 || job.settings.storage == ItemStorage::objects;
  const uint64_t bytes = build_bytes(subject, job);
  return bytes + (has_small_blocks ? bytes / 4 : 0) + text_bytes(job) + bytes_per_heap_pass;
}

bool can_release_items(const Subject& subject) {
  return !subject.is_own && subject.about.node.objects[0].bytes() > 0;
}

uint64_t least_metered_bytes(const Subject& subject, const Job& job) {
  if (!can_release_items(subject)) return metered_bytes(subject, job);
  uint64_t largest = 0;
  for (const SourceFile* file : job.files)
    largest = std::max(largest, file_bytes(subject, *file, job.settings.storage));
  return largest + largest / 4 + text_bytes(job) + bytes_per_heap_pass;
}

std::vector<const SourceFile*> files_to_time(std::span<const Subject* const> subjects,
                                             const Job& job, uint64_t bytes, uint64_t seed) {
  std::vector<uint32_t> order(job.files.size());
  std::iota(order.begin(), order.end(), 0);
  Random random(seed);
  for (size_t left = order.size(); left > 1; --left)
    std::swap(order[left - 1], order[random.below(left)]);
  uint64_t used = 2 * subjects.size() * bytes_per_worker;
  uint64_t largest = 0;
  uint64_t items = 0;
  std::erase_if(order, [&](uint32_t place) {
    const uint64_t own = timing_bytes(subjects, *job.files[place], job.settings.storage);
    // A timed build holds a second copy of a whole file.
    if (used + own + std::max(largest, own) > bytes) return true;
    used += own;
    largest = std::max(largest, own);
    items += items_of(*job.files[place]);
    return false;
  });
  if (items < items_to_time(job)) return {};
  std::ranges::sort(order);
  std::vector<const SourceFile*> files(order.size());
  std::ranges::transform(order, files.begin(), [&](uint32_t place) { return job.files[place]; });
  return files;
}

uint64_t least_timing_bytes(std::span<const Subject* const> subjects, const Job& job) {
  uint64_t bytes = 2 * subjects.size() * bytes_per_worker;
  while (files_to_time(subjects, job, bytes, 1).empty()) bytes += bytes / 8;
  return bytes;
}

}  // namespace locbench
