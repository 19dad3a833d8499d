// What the retention study measures under the heap meter, with every answer checked.
#pragma once

#include "harness/measure/engine/study.hpp"
#include "harness/measure/engine/study_run.hpp"
#include "harness/studies/retention/project.hpp"
#include "harness/studies/retention/server.hpp"

namespace locbench {

/// Replays each session, whose build has the same place. The first is `keep-all`, from which a
/// policy's effect is counted. The first and the last get a tree of owners.
void measure_policies(StudyRun& run, SubjectState& state, const std::deque<Session>& sessions,
                      std::span<const Build> builds, std::span<const uint64_t> answers);

/// Reparses one of the project's files 100 times, with a line added and a diagnostic kept each
/// time.
void measure_stale_trees(StudyRun& run, const Project& project);

}  // namespace locbench
