#include "harness/results/results.hpp"

namespace locbench {

Timing timing_of(const Twins& own) {
  return {estimate(own), geometric_means(own), median_of(ratios(own[0], own[1]))};
}

void set_beside(Timing& timing, const Twins& own, std::string_view name, const Twins& theirs,
                bool is_itself) {
  const Estimate ratio = paired_ratio(own, theirs);
  if (timing.baseline.empty()) {
    timing.baseline = name;
    timing.ratio = ratio;
  }
  if (!is_itself && ratio.holds(1)) timing.tied_with.emplace_back(name);
}

}  // namespace locbench
