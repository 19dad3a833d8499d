// The tree of owners as figures, each proved by freeing an owner.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/contenders/shelf.hpp"
#include "harness/studies/trial.hpp"

namespace locbench {

struct OwnerFigures {
  std::string path;
  int64_t count = 0;
  int64_t retained_bytes = 0;
  /// Of the one that retains most: what the tree says, and what freeing it released.
  int64_t said = 0;
  int64_t released = 0;

  auto parts() { return std::tie(path, count, retained_bytes, said, released); }
};

/// Of all that is live under the meter. `list` lists the roots. Each proof has a fork of its own.
/// The meter's figures are of no use afterwards.
std::vector<OwnerFigures> survey_owners(const HeapMeter& meter, Shelf& shelf,
                                        std::chrono::seconds limit,
                                        const std::function<void(Lister)>& list);

/// If any proof failed, all are `unverified`.
void add_owner_rows(Trial& trial, const Subject& subject, std::span<const OwnerFigures> owners,
                    const Variant& variant);

}  // namespace locbench
