// The hazard that BrighterScript's proposal warns of: a diagnostic that holds a node keeps its
// whole parse alive after a reparse, and one that holds a resolved location doesn't.
#pragma once

#include "harness/measure/engine/study_run.hpp"
#include "harness/studies/retention/project.hpp"

namespace locbench {

/// Reparses one of the project's files 100 times, with a line added and a diagnostic kept each
/// time.
void measure_stale_trees(StudyRun& run, const Project& project);

}  // namespace locbench
