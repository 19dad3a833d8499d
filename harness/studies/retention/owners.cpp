#include "harness/studies/retention/owners.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "harness/measure/processes/child.hpp"

namespace locbench {

std::vector<OwnerFigures> measure_owners(const HeapMeter& meter, ParseStore& store,
                                         std::chrono::seconds limit,
                                         const std::function<void(Lister)>& list) {
  const OwnershipGraph::Tree tree = tree_of(meter, list);
  std::vector<OwnerFigures> figures;
  for (const OwnershipGraph::Owner& owner : tree.owners) {
    Child child([&](Channel& parent) {
      store.told_of_drops = false;
      const int64_t before = meter.figures().bytes;
      owner.free();
      parent.send(before - meter.figures().bytes);
    });
    figures.push_back({owner.path, owner.count, owner.retained_bytes, owner.most_bytes,
                       child.receive<int64_t>(limit)});
  }
  figures.push_back({"the layout's store", 1, tree.unlisted_bytes});
  return figures;
}

void add_owner_rows(StudyRun& run, const SubjectState& state, std::span<const OwnerFigures> owners,
                    const Variant& variant) {
  const auto failed = std::ranges::find_if(
      owners, [](const OwnerFigures& owner) { return owner.listed != owner.released; });
  for (const OwnerFigures& owner : owners) {
    Row& row = run.add(state, "retained_bytes", owner.retained_bytes, variant);
    row.variant["owner"] = owner.path;
    row.notes["owners"] = owner.count;
    if (failed == owners.end()) continue;
    row.verdict = {Status::unverified,
                   fmt::format("freeing '{}' released {} bytes where {} were listed, so the layout "
                               "owns blocks that no `owned()` names",
                               failed->path, failed->released, failed->listed)};
  }
}

}  // namespace locbench
