// All that is asked of a heap, and all that is left of it once it has been analysed.
#pragma once

#include "harness/heap/location_scan.hpp"
#include "harness/heap/named_changes.hpp"
#include "harness/heap/source_text.hpp"
#include "harness/heap/summary.hpp"
#include "harness/heap/type_bytes.hpp"
#include "harness/results/results.hpp"

namespace locbench {

struct HeapQuestions {
  LocationShapes shapes;
  std::vector<std::string> without;
  std::vector<Replacement> replacements;
  std::vector<About> layouts;
  /// Instead of what the program is known to have read.
  std::optional<TextCounts> text;
};

/// Memory that a small change would free, with the layout of locations left as it is.
struct CheapWin {
  /// Its subject in the results, such as `boxed-numbers`.
  std::string_view kind;
  std::string property;
  /// The class with the most of it.
  std::string owner;
  int64_t objects = 0;
  int64_t bytes = 0;
  /// What to do, in a few words.
  std::string change;
  /// A sentence each.
  std::string cause;
  std::string remedy;
};

/// Keeps the largest three of those that concern 100 objects and 0.2% of the heap.
void keep_worthwhile(std::vector<CheapWin>& wins, const Heap& heap);

struct LayoutPrice {
  std::string_view name;
  /// What a holder takes.
  double bytes_each = 0;
  /// Only where types are embedded.
  PlainData span;
  PlainData position;
  int64_t table_bytes = 0;
  /// Less the tables.
  int64_t saved_bytes = 0;
  std::vector<ChangedType> types;
};

struct HeapFindings {
  Runtime runtime = Runtime::v8;
  std::string digest;
  HeapSummary heap;
  LocationScan locations;
  std::vector<Holding> holdings;
  std::optional<NamedSaving> without;
  std::optional<NamedSaving> replaced;
  std::vector<LayoutPrice> layouts;

  // The reader gives these.
  /// Such as "A V8 heap snapshot".
  std::string description;
  /// The layout that is most like the program's.
  std::string nearest_layout;
  /// The most bytes first. Two may count the same bytes.
  std::vector<CheapWin> wins;
  /// Further metrics of the whole heap, and notes on its `retained_bytes`.
  std::map<std::string, int64_t> totals;
  decltype(Row::notes) notes;
  Context context;
  std::optional<TextCounts> text;
};

HeapFindings analyse(const Heap& heap, const HeapQuestions& asked);

}  // namespace locbench
