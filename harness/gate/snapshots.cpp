#include "harness/gate/snapshots.hpp"

#include <set>
#include <utility>

namespace locbench::gate {

bool is_of_a_snapshot(const Row& row) { return row.study == "heap"; }

std::optional<Measurements> snapshot_in(const Measurements& results) {
  Measurements snapshot;
  snapshot.file = results.file;
  std::set<std::string> names;
  for (Row row : results.rows()) {
    if (!is_of_a_snapshot(row)) continue;
    names.insert(std::exchange(row.corpus, "snapshot"));
    snapshot.add(std::move(row));
  }
  snapshot.digests["snapshot"] = "";
  return names.size() == 1 ? std::optional(std::move(snapshot)) : std::nullopt;
}

std::optional<Threshold> snapshot_threshold(const Row& row) {
  struct Judged {
    std::string_view subject;
    std::string_view metric;
    Threshold threshold;
  };
  constexpr Amount kib = 1024;
  constexpr auto judged = std::to_array<Judged>({
      // It has strings, and code that V8 compiles and drops as time allows.
      {"heap", "retained_bytes", {0.03L, 1024 * kib}},
      {"heap", "object_bytes", {0.005L, 32 * kib}},
      {"locations", "retained_bytes", {0.005L, kib}},
      {"items", "tree_bytes", {0.005L, kib}},
      {"items", "fields", {0.005L, 64}},
  });
  for (const Judged& one : judged) {
    if (row.variant.empty() && row.subject == one.subject && row.metric == one.metric) {
      return one.threshold;
    }
  }
  return std::nullopt;
}

}  // namespace locbench::gate
