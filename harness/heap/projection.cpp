#include <cmath>

#include "harness/heap/snapshot_rows.hpp"

namespace locbench {

std::vector<Row> projected_rows(const SnapshotFindings& found, const std::string& name,
                                std::span<const Row> sizes) {
  const int64_t rest = found.heap.bytes - found.locations.freed_bytes;
  std::vector<Row> rows;
  for (Row row : sizes) {
    if (row.metric != "bytes_per_item" || !row.figure ||
        !(row.variant.empty() || row.variant == module_variant) ||
        std::ranges::count(rows, row.subject, &Row::subject) > 0)
      continue;
    std::tie(row.study, row.corpus, row.variant) = std::tuple("heap", name, Variant{});
    row.notes.erase("sampled_items");
    rows.push_back(row);
    row.origin = "modelled";
    row.ranged = false;
    rows.push_back(row.with("projected_bytes",
                            rest + std::llround(row.figure->value * found.locations.holders)));
  }
  return rows;
}

}  // namespace locbench
