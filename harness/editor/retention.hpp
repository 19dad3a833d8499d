// The `retention` study: an editor's session under each policy, on each layout.
#pragma once

#include "harness/studies/syllabus.hpp"

namespace locbench {

/// Throws InputError if the plan's script doesn't fit the corpus.
void check_script(const RunPlan& plan, const Corpus& corpus);

std::unique_ptr<Syllabus> retention_syllabus(Trial& trial);

}  // namespace locbench
