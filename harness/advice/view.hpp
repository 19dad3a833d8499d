// What results say of each span layout on one corpus: the evidence that a choice is made from.
#pragma once

#include "harness/advice/description.hpp"

namespace locbench {

/// A layout of this program's, in C++, as a JavaScript module, or both.
struct BuiltIn {
  About about;
  bool has_module = false;
  /// Why the advice for V8 never chooses its module.
  std::string_view not_advised;
  /// The collector can't free a parse's side tables.
  bool released_by_hand = false;
};

using Catalogue = std::span<const BuiltIn>;

/// Of the rows of a module's bytes, which tells them from the model's.
inline const Variant module_variant{{"implementation", "javascript"}};

struct MeasuredLayout : BuiltIn {
  SpanFacts span;
  /// Its row of bytes, whose verdict is the layout's.
  const Row* size = nullptr;
  std::vector<const Row*> rows;

  /// On the runtime of `size`, unless another is named. Bytes stand even where the answers couldn't
  /// be checked.
  std::optional<double> value(std::string_view metric, const Variant& variant = {},
                              std::string_view runtime = {}) const;
  bool is_built_in() const { return !about.adoption.idea.empty(); }
  /// It is a design of locbench's. A user's is `span.is_own`.
  bool is_ours() const { return about.origin.starts_with("ours") && !span.is_own; }
  /// Whether the advice for a managed runtime may choose it.
  bool runs_on(Runtime runtime) const;
};

/// Of one run and one runtime: by metric and variant, and then by layout.
using Times =
    std::map<std::pair<std::string, Variant>, std::map<std::string, const Row*, std::less<>>>;

/// A program's whole heap, which stands in for the price of a tree.
struct WholeHeap {
  /// Of a real snapshot, or else of the retention study's server.
  bool is_snapshot = false;
  /// The locations hold lines, and some or all of the source's lines could not be counted.
  bool lacks_source = false;
  /// By layout. A snapshot's are projections, but for the present layout's.
  std::map<std::string, double, std::less<>> sizes;
  double outside_tree = 0;
};

struct View {
  const Results* run = nullptr;
  CorpusFacts corpus;
  std::string allocator;
  /// With those that are only JavaScript modules, once for each V8 that measured them.
  std::vector<MeasuredLayout> layouts;
  /// In C++, and by managed runtime.
  Times times;
  std::map<Runtime, Times> probed;
  /// Names the run, where another has the same corpus and allocator.
  std::string source;
  std::optional<WholeHeap> whole;

  /// Those that a compiler on this runtime chooses among.
  std::vector<const MeasuredLayout*> layouts_on(std::optional<Runtime> managed) const;
  const MeasuredLayout* find(std::string_view name, std::optional<Runtime> managed) const;
  /// Those that say something of such a compiler. Only V8 has whole workloads besides C++.
  const Times& times_on(std::optional<Runtime> managed) const;

  /// Where a tape has no tokens, some are made up for its nodes to start and end at.
  bool has_real_tokens() const {
    return std::ranges::count(corpus.normalised,
                              std::pair(std::string("added_tokens"), corpus.tokens)) == 0;
  }
  bool keeps_tokens() const { return run->setting("keep") != "nodes"; }
  /// For each item that holds a location in the run's own tree.
  double per_unit(double total) const {
    return per(total, corpus.nodes + (keeps_tokens() ? corpus.tokens : 0));
  }
  double retained(const MeasuredLayout& layout) const;
};

/// With the run's rows and facts for the subject of `size`, if it has any.
MeasuredLayout layout_of(const Results& run, const Row& size, Catalogue catalogue);

/// Of the first run that did the same work, under the view's allocator if that was timed.
Times native_times(std::span<const Results> runs, const View& view);

/// For each managed runtime, of one run and corpus. Whole scenarios come first, then this corpus.
std::map<Runtime, Times> probed_times(std::span<const Results> runs, const Results& first,
                                      std::string_view corpus);

/// One for each run, corpus and allocator that can be priced. The runs outlive them.
std::vector<View> views_of(std::span<const Results> runs, Catalogue catalogue);

}  // namespace locbench
