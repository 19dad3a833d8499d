#include "harness/editor/owners.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "harness/meters/child.hpp"

namespace locbench {
namespace {

Holdings::Tree tree_of(const HeapMeter& meter, const std::function<void(Lister)>& list) {
  std::vector<LiveBlock> blocks = meter.live_blocks();
  const HeapMeter::Pause pause;
  Holdings holdings(std::move(blocks));
  list(holdings.root());
  return holdings.tree();
}

}  // namespace

std::vector<OwnerFigures> survey_owners(const HeapMeter& meter, Shelf& shelf,
                                        std::chrono::seconds limit,
                                        const std::function<void(Lister)>& list) {
  const Holdings::Tree tree = tree_of(meter, list);
  std::vector<OwnerFigures> figures;
  for (const Holdings::Owner& owner : tree.owners) {
    Child child([&](Channel& parent) {
      shelf.told_of_drops = false;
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

void add_owner_rows(Trial& trial, const Subject& subject, std::span<const OwnerFigures> owners,
                    const Variant& variant) {
  const auto failed = std::ranges::find_if(
      owners, [](const OwnerFigures& owner) { return owner.said != owner.released; });
  for (const OwnerFigures& owner : owners) {
    Row& row = trial.add(subject, "retained_bytes", "B", variant);
    row.variant["owner"] = owner.path;
    row.value = owner.retained_bytes;
    row.notes["owners"] = owner.count;
    if (failed == owners.end()) continue;
    row.verdict = {Status::unverified,
                   fmt::format("freeing '{}' released {} bytes where {} were listed, so the layout "
                               "owns blocks that no `owned()` names",
                               failed->path, failed->released, failed->said)};
  }
}

}  // namespace locbench
