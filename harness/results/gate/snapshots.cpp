#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "corpora/corpus.hpp"
#include "harness/results/gate/amount.hpp"
#include "harness/results/gate/comparability.hpp"

namespace locbench::gate {
namespace {

constexpr Amount tolerance = 0.005L;

/// A type with fewer objects is no token or node.
constexpr Amount fewest_objects = 16;

bool is_native(const Row& row) { return row.runtime == "glibc" || row.runtime == "jemalloc"; }

/// 0 if it has none.
Amount value_in(const Measurements& results, std::string_view subject, std::string_view metric,
                const Variant& variant = {}) {
  const auto row = std::ranges::find_if(results.rows, [&](const Row& one) {
    return one.metric == metric && one.subject == subject && one.variant == variant &&
           is_of_a_snapshot(one);
  });
  return row != results.rows.end() && row->figure ? row->figure->value : 0;
}

/// The row whose notes tell how the heap was recorded. It has none for a heap from elsewhere.
Row run_of(const Measurements& results) {
  const auto row = std::ranges::find_if(
      results.rows, [](const Row& one) { return one.notes.contains("moment"); });
  return row != results.rows.end() ? *row : Row();
}

/// A change of layout may add a field, or make more of a node count as its location. That is no
/// regression if the tree is smaller for it.
bool is_judged(const Row& row, const Measurements& old, const Measurements& now) {
  const auto has_shrunk = [&](std::string_view subject, std::string_view metric,
                              const Variant& variant = {}) {
    return value_in(now, subject, metric, variant) <
           value_in(old, subject, metric, variant) * (1 - tolerance);
  };
  const bool is_of_locations =
      row.subject == "locations" && row.metric == "retained_bytes" && row.variant.empty();
  if (is_of_locations) {
    return !has_shrunk("items", "tree_bytes") || has_shrunk("locations", "retained_bytes");
  }
  if (row.metric != "fields" && row.metric != "type_bytes") return true;
  if (row.variant.empty()) return !has_shrunk("items", "tree_bytes");
  const bool has_peak = value_in(old, "heap", "peak_bytes") > 0;
  return !has_shrunk("heap", has_peak ? "peak_bytes" : "retained_bytes") &&
         !(row.metric == "fields" && has_shrunk("items", "type_bytes", row.variant)) &&
         std::min(value_in(old, "items", "retained_blocks", row.variant),
                  value_in(now, "items", "retained_blocks", row.variant)) >= fewest_objects;
}

std::optional<Measurements> snapshot_in(const Measurements& results, const auto& keeps) {
  Results snapshot{.file = results.file};
  std::set<std::string> names;
  for (Row row : results.rows) {
    if (!is_of_a_snapshot(row) || !keeps(row)) continue;
    names.insert(std::exchange(row.corpus, "snapshot"));
    snapshot.rows.push_back(std::move(row));
  }
  return names.size() == 1 ? std::optional(Measurements(std::move(snapshot))) : std::nullopt;
}

void add_doubt(SnapshotPair& pair, const char* title, std::string detail) {
  pair.doubts.push_back({Outcome::failed, "UNEQUAL", title, std::move(detail)});
}

/// What `heap` said of one side's run must not be lost behind a green gate.
void add_doubts_of_run(const Row& run, const std::string& file, SnapshotPair& pair) {
  if (const std::string partial = run.words("partial"); !partial.empty()) {
    add_doubt(
        pair, "the heap",
        file + (partial == "sample"
                    ? " has only a sample, which differs from run to run; let a call return, or "
                      "the program end, while it holds its trees"
                    : " has one heap of several; run the compiler in one process, on one thread"));
  } else if (const std::string warning = run.words("warning"); !warning.empty()) {
    pair.notes.push_back(fmt::format("Of {}: {}", file, warning));
  }
  if (const int64_t threads = run.number("allocating_threads")) {
    pair.notes.push_back(fmt::format(
        "In {}, {} threads allocated, so the heap may vary from run to run.", file, threads));
  }
}

void add_doubts_of_runs(const Measurements& old, const Measurements& now, SnapshotPair& pair) {
  const Row before = run_of(old), after = run_of(now);
  add_doubts_of_run(before, old.file, pair);
  add_doubts_of_run(after, now.file, pair);
  if (before.notes.empty() || after.notes.empty()) return;
  if (before.words("moment") != after.words("moment")) {
    add_doubt(pair, "the moment",
              fmt::format("the heaps are from different moments: {} in {}, {} in {}; "
                          "record both with the same --at, such as --at peak",
                          before.words("moment"), old.file, after.words("moment"), now.file));
  }
  if (before.number("exit_status") != after.number("exit_status")) {
    add_doubt(
        pair, "the status",
        fmt::format("the program ended with different statuses: {} in {}, {} in {}; check "
                    "that both runs did all their work",
                    before.number("exit_status"), old.file, after.number("exit_status"), now.file));
  }
}

/// A smaller heap means nothing if the program did less.
void add_doubts(const Measurements& old, const Measurements& now, SnapshotPair& pair) {
  // Not every heap comes with the size of its input.
  const auto input_differs = [&](Amount share) {
    const Amount before = value_in(old, "input", "source_bytes");
    const Amount after = value_in(now, "input", "source_bytes");
    return before > 0 && after > 0 && std::abs(after - before) > share * before;
  };
  const auto both = [&](std::string_view subject, std::string_view metric) {
    return fmt::format("{} in {}, {} in {}", shown(value_in(old, subject, metric)), old.file,
                       shown(value_in(now, subject, metric)), now.file);
  };
  if (input_differs(0.01L)) {
    add_doubt(
        pair, "the input",
        fmt::format(
            "the bytes of text that the program read differ: {}; give both runs the same input",
            both("input", "source_bytes")));
  } else if (input_differs(0)) {
    pair.notes.push_back("The bytes of text that the program read differ a little: " +
                         both("input", "source_bytes"));
  }
  const Amount items = value_in(now, "items", "retained_blocks");
  const Amount earlier = value_in(old, "items", "retained_blocks");
  // A runtime has a few locations of its own.
  const auto is_bare = [](const Measurements& results) {
    return value_in(results, "items", "retained_blocks") < fewest_objects &&
           value_in(results, "locations", "heap_share") < 0.01L;
  };
  if (is_bare(old) && is_bare(now)) {
    add_doubt(pair, "the trees",
              "neither heap has tokens or nodes with a location; check that the program holds its "
              "trees, or give `heap` a --shape");
  } else if (items < 0.95L * earlier) {
    add_doubt(pair, "the trees",
              fmt::format(
                  "far fewer objects hold a location: {}; check that the program still parses "
                  "all its input and still holds its trees. If you took their locations away, give "
                  "--allow-vanished once; if you renamed them, give `heap` a --shape",
                  both("items", "retained_blocks")));
  }
}

}  // namespace

bool is_of_a_snapshot(const Row& row) { return row.study == "heap"; }

std::optional<SnapshotPair> snapshots_in(const Measurements& old, const Measurements& now) {
  const auto keeps = [&](const Row& row) { return is_judged(row, old, now); };
  std::optional<Measurements> before = snapshot_in(old, keeps);
  std::optional<Measurements> after = snapshot_in(now, keeps);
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
  add_doubts(old, now, pair);
  add_doubts_of_runs(old, now, pair);
  return pair;
}

std::optional<Threshold> snapshot_threshold(const Row& row) {
  struct Judged {
    std::string_view subject;
    std::string_view metric;
    Threshold managed;
    /// A recording is within 2% of the peak, whose own figure is exact.
    Threshold native{0.025L, 1024};
  };
  constexpr Amount kib = 1024;
  constexpr auto judged = std::to_array<Judged>({
      // It has strings, and code that V8 compiles and drops as time allows.
      {"heap", "retained_bytes", {0.03L, 1024 * kib}, {0.025L, 16 * kib}},
      {"heap", "peak_bytes", {}, {tolerance, 4 * kib}},
      {"heap", "object_bytes", {tolerance, 32 * kib}},
      {"locations", "retained_bytes", {tolerance, kib}},
      {"items", "tree_bytes", {tolerance, kib}},
      {"items", "fields", {tolerance, 64}},
  });
  if (row.subject == "items" && !row.variant.empty() && row.metric != "retained_blocks")
    return Threshold{};
  for (const Judged& one : judged) {
    if (row.variant.empty() && row.subject == one.subject && row.metric == one.metric) {
      return is_native(row) ? one.native : one.managed;
    }
  }
  return std::nullopt;
}

}  // namespace locbench::gate
