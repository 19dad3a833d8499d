// What the retention study measures under the heap meter, with every answer checked.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "harness/measure/engine/study.hpp"
#include "harness/measure/engine/study_run.hpp"
#include "harness/studies/retention/project.hpp"
#include "harness/studies/retention/server.hpp"

namespace locbench {

/// The heap after each request.
struct Reading {
  int64_t live = 0;
  /// Since the reading before.
  int64_t peak = 0;
};

/// At most so many points are written for a line.
inline constexpr size_t series_points = 25;

/// In equal stretches: the last live bytes of each, or its peak.
inline std::vector<int64_t> series_of(std::span<const Reading> readings, bool peaks) {
  const size_t points = std::min(series_points, readings.size());
  std::vector<int64_t> series(points);
  for (size_t at = 0; at < readings.size(); ++at) {
    int64_t& point = series[at * points / readings.size()];
    point = peaks ? std::max(point, readings[at].peak) : readings[at].live;
  }
  return series;
}

/// Replays each session, whose build has the same place. The first is `keep-all`, from which a
/// policy's effect is counted. The first and the last get a tree of owners.
void measure_policies(StudyRun& run, SubjectState& state, const std::deque<Session>& sessions,
                      std::span<const Build> builds, std::span<const uint64_t> answers);

/// Reparses one of the project's files 100 times, with a line added and a diagnostic kept each
/// time.
void measure_stale_trees(StudyRun& run, const Project& project);

}  // namespace locbench
