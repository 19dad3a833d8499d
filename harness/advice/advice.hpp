// All that a report says besides the results' own figures, as JSON for scripts/locbench_report/.
#pragma once

#include "harness/advice/fit.hpp"

namespace locbench {

/// The choices in the form of advice.json, an answer for every setting of the page's menus, and the
/// paired ratios. Throws InputError for what the results can't answer.
std::string advice_for(std::span<const Results> runs, Catalogue catalogue,
                       const Criteria& criteria);

}  // namespace locbench
