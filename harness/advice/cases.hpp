// Which compilers and which corpus the advice is for, from the results and the options.
#pragma once

#include "harness/advice/fit.hpp"

namespace locbench {

/// Stands in for a present layout that isn't known, or wasn't measured.
inline constexpr const char* usual_baseline = "object-tree";

/// The layouts that can be the present one, with their trees' bytes.
std::vector<std::pair<std::string, int64_t>> priced(const View& view, CompilerDescription compiler);

/// The view's allocator, and the managed runtimes that it has bytes for.
std::vector<std::string> runtimes_of(const View& view);

CompilerDescription with_options(CompilerDescription compiler, const Criteria& criteria);

/// The one of the options, or else of the run.
std::optional<CompilerDescription> described(const Results& run, const Criteria& criteria);

/// Nothing unless the present layout has a price, or the compiler is `assumed` and another has.
std::optional<Case> case_of(const View& view, CompilerDescription compiler,
                            const Criteria& criteria, bool assumed);

/// The described compiler; or else each preset, of those for the runtime that the report or the run
/// was asked for.
std::vector<Case> cases_of(const View& view, const Criteria& criteria);

/// Of the first corpus that has all that was asked for. A run with a description comes first.
/// Throws InputError for what the results can't answer. If the present layout failed, `failure`
/// says how.
std::vector<Case> first_cases(std::span<const View> views, const Criteria& criteria,
                              std::string& failure);

/// The trusted rows of one real heap.
struct HeapRows {
  const Results& run;
  std::string name;

  const Row* find(std::string_view subject, std::string_view metric,
                  const Variant& variant = {}) const;
  /// 0 without the row.
  double value(std::string_view subject, std::string_view metric) const;
  /// Those with a variant, from the largest. An empty subject stands for any.
  std::vector<const Row*> parts(std::string_view subject, std::string_view metric) const;
};

/// From the first real heap that the options allow, or else from the retention study's server where
/// `has_no_other`. The case is of `view`. A snapshot without locations sets only the view's corpus.
std::optional<Case> whole_heap_case(std::span<const Results> runs, Catalogue catalogue,
                                    const Criteria& criteria, bool has_no_other, View& view);

/// The choices in the form of advice.json, an answer for every setting of the page's menus, and the
/// paired ratios. Throws InputError for what the results can't answer.
std::string advice_for(std::span<const Results> runs, Catalogue catalogue,
                       const Criteria& criteria);

}  // namespace locbench
