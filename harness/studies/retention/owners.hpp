// The tree of owners as figures, each proved by freeing an owner.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/measure/engine/study_run.hpp"
#include "harness/studies/retention/parse_store.hpp"

namespace locbench {

struct OwnerFigures {
  std::string path;
  int64_t count = 0;
  int64_t retained_bytes = 0;
  /// Of the one that retains most: what the tree says, and what freeing it released.
  int64_t listed = 0;
  int64_t released = 0;

  auto parts() { return std::tie(path, count, retained_bytes, listed, released); }
};

/// Of all that is live under the meter. `list` lists the roots. Each proof has a fork of its own.
/// The meter's figures are of no use afterwards.
std::vector<OwnerFigures> measure_owners(const HeapMeter& meter, ParseStore& store,
                                         std::chrono::seconds limit,
                                         const std::function<void(Lister)>& list);

/// If any proof failed, all are `unverified`.
void add_owner_rows(StudyRun& run, const SubjectState& state, std::span<const OwnerFigures> owners,
                    const Variant& variant);

}  // namespace locbench
