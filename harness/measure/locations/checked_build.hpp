// The heap pass of a study of layouts or line indexes: each subject builds the corpus under the
// heap meter, and is checked in the same process, so that what its queries build lazily is retained
// too.
#pragma once

#include <span>

#include "harness/measure/engine/heap_pass.hpp"
#include "harness/measure/engine/study.hpp"
#include "harness/measure/oracles/check.hpp"
#include "harness/measure/subjects/built_layout.hpp"

namespace locbench {

struct CheckedBuild : HeapReading {
  int64_t spare_bytes = 0;
  ItemCounts counts;
  uint64_t items = 0;
  uint64_t checked = 0;
  uint64_t wrong = 0;
};

struct MeasuredSubject {
  SubjectState* state;
  CheckedBuild own;
  CheckedBuild baseline;
};

/// A metric that is the retained bytes over so many units.
using BytesPer = std::pair<std::string_view, uint64_t>;

/// `check` asks about all of a built subject's items.
std::vector<MeasuredSubject> check_and_measure(
    StudyRun& run, const Build& build, const std::vector<BytesPer>& quotients,
    const std::function<void(const Subject&, const Instance&, Checker&)>& check);

/// Where the bytes went: the parts of a footprint, and the classes of its objects.
void add_byte_breakdown(StudyRun& run, std::span<const MeasuredSubject> measured);

}  // namespace locbench
