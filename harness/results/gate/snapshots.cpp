#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "corpora/corpus.hpp"
#include "harness/results/gate/comparability.hpp"

namespace locbench::gate {
namespace {

constexpr Amount tolerance = 0.005L;

std::optional<Measurements> snapshot_in(const Measurements& results, bool with_fields) {
  Results snapshot{.file = results.file};
  std::set<std::string> names;
  for (Row row : results.rows) {
    if (!is_of_a_snapshot(row) || (row.metric == "fields" && !with_fields)) continue;
    names.insert(std::exchange(row.corpus, "snapshot"));
    snapshot.rows.push_back(std::move(row));
  }
  return names.size() == 1 ? std::optional(Measurements(std::move(snapshot))) : std::nullopt;
}

/// 0 if it has none.
Amount tree_bytes_in(const Measurements& results) {
  const auto row = std::ranges::find(results.rows, "tree_bytes", &Row::metric);
  return row != results.rows.end() && row->figure ? row->figure->value : 0;
}

}  // namespace

bool is_of_a_snapshot(const Row& row) { return row.study == "heap"; }

std::optional<SnapshotPair> snapshots_in(const Measurements& old, const Measurements& now) {
  // A change of layout may add a field, and is no regression if the tree is smaller for it.
  const bool has_shrunk = tree_bytes_in(now) < tree_bytes_in(old) * (1 - tolerance);
  std::optional<Measurements> before = snapshot_in(old, !has_shrunk);
  std::optional<Measurements> after = snapshot_in(now, !has_shrunk);
  if (!before || !after) return std::nullopt;
  const std::string& runtime = before->rows[0].runtime;
  if (const std::string& other = after->rows[0].runtime; other != runtime) {
    throw InputError(fmt::format(
        "can't compare: the snapshot is of {} in {}, and of {} in {}; take both on one runtime",
        runtime, old.file, other, now.file));
  }
  SnapshotPair pair{std::move(*before), std::move(*after)};
  if (old.context.contains("node") && now.context.contains("node") &&
      old.setting("node") != now.setting("node")) {
    pair.notes.push_back(
        fmt::format("Node's version differs, which by itself changes the heap: {} in {}, {} in {}",
                    old.setting("node"), old.file, now.setting("node"), now.file));
  }
  if (has_shrunk && tree_bytes_in(now) == 0) {
    pair.notes.push_back(
        fmt::format("{} has no token or node with a location; check that its script still holds "
                    "the trees when it ends, or give `heap` a --shape",
                    now.file));
  }
  return pair;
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
      {"heap", "object_bytes", {tolerance, 32 * kib}},
      {"locations", "retained_bytes", {tolerance, kib}},
      {"items", "tree_bytes", {tolerance, kib}},
      {"items", "fields", {tolerance, 64}},
  });
  for (const Judged& one : judged) {
    if (row.variant.empty() && row.subject == one.subject && row.metric == one.metric) {
      return one.threshold;
    }
  }
  return std::nullopt;
}

}  // namespace locbench::gate
