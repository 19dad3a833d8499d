#include "harness/advice/choice.hpp"

#include <fmt/format.h>

namespace locbench {
namespace {

Candidate candidate_of(const Case& asked, const MeasuredLayout& layout,
                       const MeasuredLayout& present) {
  Candidate one{
      &layout, price_of(*asked.view, layout, asked.compiler), "",
      timing(*asked.view, asked.times(), asked.work(), layout.about.name, present.about.name),
      adaptations(layout, present, asked.compiler)};
  // Whatever we think of the present layout, the compiler does use it.
  const bool is_other = &layout != &present;
  if (is_other && !layout.size->verdict.fails_the_run())
    one.obstacle = compiler_obstacle(layout, asked.compiler);
  if (is_other && one.obstacle.empty()) one.obstacle = measurement_obstacle(layout);
  if (one.obstacle.empty()) one.obstacle = option_obstacle(layout, asked);
  if (one.obstacle.empty() && !one.price)
    one.obstacle = "the results have no bytes for it on " + asked.runtime();
  return one;
}

}  // namespace

int Candidate::change_weight() const {
  int sum = 0;
  for (const Adaptation& change : changes) sum += change.weight;
  return sum;
}

Choice::Choice(Case own) : asked(std::move(own)) {
  const CompilerDescription& compiler = asked.compiler;
  const MeasuredLayout& today = *asked.view->find(compiler.present, compiler.managed);
  for (const MeasuredLayout* layout : asked.view->layouts_on(compiler.managed)) {
    candidates.push_back(candidate_of(asked, *layout, today));
  }
  std::ranges::stable_sort(candidates, {}, [](const Candidate& one) {
    return one.price ? one.tree_bytes() : INT64_MAX;
  });
  present = &*std::ranges::find(candidates, &today, &Candidate::layout);
  whole_bytes = std::max({compiler.heap_bytes.value_or(0), present->tree_bytes(), whole_bytes});
  on_tape = present->time && present->time->row->notes.contains("replay");
  if (on_tape) limit = 1 + most_added_ns_per_item / present->time->other_ns;
  if (asked.criteria.slowdown) limit = 1 + *asked.criteria.slowdown / 100;
  decide();
}

void Choice::decide() {
  Pool usable;
  for (const Candidate& one : candidates) {
    if (one.obstacle.empty()) usable.push_back(&one);
  }
  Pool left = usable;
  std::erase_if(left, [&](const Candidate* one) { return is_too_slow(*one); });
  by_speed_ = asked.criteria.budget || left.empty();
  if (by_speed_) left = as_fast_as_any(usable);
  // Leaving a layout that the options allow takes a worthwhile saving.
  if (std::erase(left, present) > 0)
    std::erase_if(left, [&](const Candidate* one) { return !is_worthwhile(*one); });
  best = best_of(left);
  if (best == nullptr) return;
  // Where nothing can be compared with the present layout's time, bytes alone decide.
  const bool shown = !present->time || (by_speed_ ? best->time.has_value() : is_fast_enough(*best));
  action = shown ? Action::switch_layout : Action::measure_again;
  if (shown) return;
  for (fallback = best; fallback != nullptr && !is_fast_enough(*fallback);
       fallback = best_of(left)) {
    undecided.push_back(fallback);
    std::erase(left, fallback);
  }
}

Choice::Pool Choice::as_fast_as_any(Pool pool) const {
  const auto ratio = [](const Candidate* one) {
    return one->time ? one->time->ratio.value : HUGE_VALL;
  };
  if (pool.empty() || !std::ranges::min(pool, {}, ratio)->time) return pool;
  const std::string_view fastest = std::ranges::min(pool, {}, ratio)->name();
  std::erase_if(pool, [&](const Candidate* one) {
    const auto time = timing(*asked.view, asked.times(), asked.work(), one->name(), fastest);
    return !time || time->ratio.low > 1;
  });
  return pool;
}

/// The least change among those near the smallest. No time counts here, so noise can't change it.
const Candidate* Choice::best_of(Pool pool) const {
  if (pool.empty()) return nullptr;
  std::erase_if(
      pool, [most = nearly(*pool[0])](const Candidate* one) { return one->tree_bytes() > most; });
  return std::ranges::min(pool, {}, [](const Candidate* one) {
    return std::tuple(one->change_weight(), one->tree_bytes(), one->name());
  });
}

/// The largest tree that counts as just as small. Of a whole heap, that is by its share.
double Choice::nearly(const Candidate& one) const {
  return one.tree_bytes() + near_smallest * (asked.view->whole ? whole_bytes : one.tree_bytes());
}

std::string Choice::standing(const Candidate& one) const {
  if (&one == present) return "yours today" + (one.obstacle.empty() ? "" : ", but " + one.obstacle);
  if (!one.obstacle.empty()) return "can't be used: " + one.obstacle;
  if (&one == best) return action == Action::switch_layout ? "the choice" : "the one to try";
  if (saved(one) <= 0) return saved(one) < -0.001 * whole_bytes ? "larger" : "saves nothing";
  if (!is_worthwhile(one) && present->obstacle.empty())
    return fmt::format("saves under {:g}%", 100 * least_saving);
  if (best == nullptr || is_too_slow(one)) return "too slow";
  if (one.tree_bytes() > nearly(*best))
    return one.time && !is_fast_enough(one) ? "saves less, and may be too slow" : "saves less";
  if (by_speed_) return "slower, or a larger change";
  if (one.change_weight() <= best->change_weight())
    return "no smaller, and needs about as much change";
  Adaptation largest{};
  for (const Adaptation& change : one.changes) {
    if (std::ranges::count(best->changes, change) == 0) largest = std::max(largest, change);
  }
  return fmt::format("about as small, but {}", largest.words);
}

}  // namespace locbench
