// What a run's processes will take in memory, and how the run is made to fit. The estimates come
// from the sizes that the subjects declare, and are meant to be a little high.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "harness/measure/subjects/subject.hpp"

namespace locbench {

/// The bytes that the forks of a run on one corpus may take together.
struct MemoryRoom {
  /// What there is. Past it, the run is refused.
  uint64_t most = UINT64_MAX;
  /// What the run keeps to where it can, even on a large machine.
  uint64_t preferred = UINT64_MAX;
};

/// For a corpus that is in memory already, and whose oracle is not.
MemoryRoom room_for(const Corpus& corpus);

/// The refusal of `work`, which would take `bytes` where there is `room` for fewer.
InputError too_little_room(const Corpus& corpus, std::string_view work, uint64_t bytes,
                           uint64_t room, std::string_view remedy);

/// One subject's build of all the job's files.
uint64_t build_bytes(const Subject& subject, const Job& job);

/// The same under the heap meter, with the meter's records and the copy of the texts for the check.
uint64_t metered_bytes(const Subject& subject, const Job& job);

/// Whether its items may be freed as soon as they are counted and checked. That is so for our own
/// layouts whose items own heap objects: no other file's build or query reads those items.
bool can_release_items(const Subject& subject);

/// The least that its heap pass can do with.
uint64_t least_metered_bytes(const Subject& subject, const Job& job);

/// The files that two workers of each subject can hold within `bytes`: all of them, or a seeded
/// sample in the job's order. Empty if not enough of them fit.
std::vector<const SourceFile*> files_to_time(std::span<const Subject* const> subjects,
                                             const Job& job, uint64_t bytes, uint64_t seed);

/// The least `bytes` with which `files_to_time` finds some.
uint64_t least_timing_bytes(std::span<const Subject* const> subjects, const Job& job);

}  // namespace locbench
