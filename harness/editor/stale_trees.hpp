// The hazard that BrighterScript's proposal warns of: a diagnostic that holds a node keeps its
// whole parse alive after a reparse, and one that holds a resolved location doesn't.
#pragma once

#include "harness/editor/project.hpp"
#include "harness/studies/trial.hpp"

namespace locbench {

/// Reparses one of the project's files 100 times, with a line added and a diagnostic kept each
/// time.
void weigh_stale_trees(Trial& trial, const Project& project);

}  // namespace locbench
