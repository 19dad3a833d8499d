// The rule of choice, which docs/advice.md gives in words. Both the report and a run's extra rounds
// follow it.
#pragma once

#include "harness/advice/fit.hpp"
#include "harness/advice/pricing.hpp"

namespace locbench {

/// Shares of the tree or the heap: what a switch must save, and what counts as just as small.
inline constexpr double least_saving = 0.05;
inline constexpr double near_smallest = 0.02;
/// A tape's time has no lexer or parser in it, so there the limit is a time added to each item.
inline constexpr double most_slowdown = 0.1;
inline constexpr double most_added_ns_per_item = 10;

struct Candidate {
  const MeasuredLayout* layout = nullptr;
  std::optional<Price> price;
  /// Why this compiler can't use it.
  std::string obstacle;
  /// Beside the present layout's. Only for a time that was taken on the compiler's own runtime.
  std::optional<Timing> time;
  std::vector<Adaptation> changes;

  std::string_view name() const { return layout->about.name; }
  int64_t tree_bytes() const { return price->total(); }
  int change_weight() const;
};

enum class Action : uint8_t { keep, switch_layout, measure_again };
inline constexpr auto action_names =
    std::to_array<std::string_view>({"keep", "switch", "measure-again"});

class Choice {
 public:
  /// The present layout has a price.
  explicit Choice(Case own);
  /// Its candidates point to each other.
  Choice(const Choice&) = delete;
  Choice& operator=(const Choice&) = delete;

  int64_t saved(const Candidate& one) const { return present->tree_bytes() - one.tree_bytes(); }
  bool is_worthwhile(const Candidate& one) const {
    return saved(one) >= least_saving * whole_bytes;
  }
  bool is_too_slow(const Candidate& one) const { return one.time && one.time->ratio.low > limit; }
  bool is_fast_enough(const Candidate& one) const {
    return one.time && one.time->ratio.high <= limit;
  }
  /// Why a layout is or is not the choice.
  std::string standing(const Candidate& one) const;

  Case asked;
  /// From the smallest tree.
  std::vector<Candidate> candidates;
  const Candidate* present = nullptr;
  /// What a saving is a share of. No heap is smaller than the tree in it.
  int64_t whole_bytes = 1;
  /// Its times have no lexer and no parser in them.
  bool on_tape = false;
  /// The highest ratio of a layout's time to the present one's that will do.
  double limit = 1 + most_slowdown;
  Action action = Action::keep;
  /// What to switch to, or to measure again.
  const Candidate* best = nullptr;
  /// While that is undecided: each layout that would be chosen if those before it proved too slow,
  /// as long as it is undecided too, and then the first that is shown to be fast enough.
  std::vector<const Candidate*> undecided;
  const Candidate* fallback = nullptr;

 private:
  using Pool = std::vector<const Candidate*>;

  void decide();
  Pool as_fast_as_any(Pool pool) const;
  const Candidate* best_of(Pool pool) const;
  double nearly(const Candidate& one) const;

  /// It is chosen for being as fast as any that the options allow.
  bool by_speed_ = false;
};

/// Sentences, with names and commands in backquotes.
std::vector<std::string> cautions(const Choice& choice);

}  // namespace locbench
