// Whether a compiler can use a layout, and what it must change to do so.
#pragma once

#include "harness/advice/timing.hpp"

namespace locbench {

inline constexpr auto requirement_names =
    std::to_array<std::string_view>({"exact", "no-file", "no-text"});

/// The options of `report`: what they change in a description, and in the rule of choice.
struct Criteria {
  /// Instead of the one that the results hold.
  std::optional<CompilerDescription> compiler;
  std::string baseline;
  std::string corpus;
  std::string runtime;
  std::optional<Scenario> scenario;
  Mix mix;
  std::vector<std::string_view> requirements;
  /// Bytes per item, and percent.
  std::optional<double> budget;
  std::optional<double> slowdown;
};

/// One compiler on one corpus, with the options applied.
struct Case {
  const View* view = nullptr;
  CompilerDescription compiler;
  Criteria criteria;
  /// The description is a preset that nobody chose.
  bool assumed = false;
  /// The preset's present layout, where it wasn't measured and another stands in.
  std::string unmeasured;
  /// The present layout is only the built-in one that is most like a snapshot's.
  bool present_is_nearest = false;

  Work work() const { return {compiler.workload, criteria.mix}; }
  const Times& times() const { return view->times_on(compiler.managed); }
  std::string runtime() const {
    return compiler.managed ? std::string(runtime_names[raw(*compiler.managed)]) : view->allocator;
  }
};

struct Adaptation {
  int weight;
  std::string_view words;
  /// As an order, for a short answer. Empty if another says it.
  std::string_view brief;

  auto operator<=>(const Adaptation&) const = default;
};

/// Why its figures can't be trusted. Each obstacle is empty if there is none.
std::string measurement_obstacle(const MeasuredLayout& layout);
std::string compiler_obstacle(const MeasuredLayout& layout, const CompilerDescription& compiler);
std::string option_obstacle(const MeasuredLayout& layout, const Case& asked);

/// Every switch also changes the fields, which is not among these.
std::vector<Adaptation> adaptations(const MeasuredLayout& layout, const MeasuredLayout& present,
                                    const CompilerDescription& compiler);

}  // namespace locbench
